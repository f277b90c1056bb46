# For a release, .ci/release/image replaces this stage with a folder of binaries that are already built.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN rustup target add wasm32-unknown-unknown && cargo build --release --locked
ARG TARGETARCH
RUN install -D target/release/foghorn "/binaries/$TARGETARCH/foghorn"

FROM gcr.io/distroless/cc-debian12:nonroot
ARG TARGETARCH
COPY --from=build /binaries/$TARGETARCH/foghorn /foghorn
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/foghorn"]
CMD ["serve"]

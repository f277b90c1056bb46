//! Benchmarks: `cargo bench --bench peers -- [NAME…]`. Each prints Markdown. Contenders take turns within one run,
//! and every figure is the median of its rounds. They read `/proc`, so they need Linux.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed benchmark")]

#[path = "../support/mod.rs"]
mod support;

mod admission;
mod cluster;
mod commands;
mod contenders;
mod drain;
mod driver;
mod files;
mod images;
mod inputs;
mod measure;
mod scaling;
mod workloads;

const BENCHMARKS: [(&str, fn()); 22] = [
    ("headline", admission::headline),
    ("variants", admission::variants),
    ("addons", admission::addons),
    ("swap", admission::swap),
    ("swapping", admission::swapping),
    ("matrix", admission::matrix),
    ("large", admission::large),
    ("flood", admission::flood),
    ("cold", files::cold),
    ("kubent", files::against_kubent),
    ("commands", commands::each),
    ("scaling", scaling::each),
    ("rendering", commands::rendering),
    ("files", files::many),
    ("memory", inputs::memory),
    ("mixed", inputs::mixed),
    ("apiserver", cluster::added_latency),
    ("audit", cluster::audit),
    ("drain", drain::audit),
    ("images", images::read),
    ("components", admission::components),
    ("soak", admission::soak),
];

fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    assert!(
        named.iter().all(|name| BENCHMARKS.iter().any(|(known, _)| known == name)),
        "choose from {:?}",
        BENCHMARKS.map(|(name, _)| name)
    );
    for (name, run) in BENCHMARKS {
        if named.iter().any(|wanted| wanted == name)
            || (named.is_empty() && !["components", "rendering", "soak"].contains(&name))
        {
            println!("\n## {name}\n");
            run();
        }
    }
}

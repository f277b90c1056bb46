# A custom rule, which flags the Service in review.json.
targets: ["1.37"]
policies:
  settings:
    custom:
      rules:
        - id: legacy-routing
          annotation: example.com/legacy-routing
          message: it asks for legacy routing
          remedy: Use an HTTPRoute.
          timeline: {deprecated: "1.35", removed: "1.37"}

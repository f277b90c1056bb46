# A config file that holds a custom rule. The rule reports the Service in review.json.
targets: ["1.37"]
policies:
  settings:
    custom:
      rules:
        - id: legacy-routing
          annotation: example.com/legacy-routing
          message: the annotation example.com/legacy-routing asks for the old routing
          remedy: Use an HTTPRoute.
          timeline: {deprecated: "1.35", removed: "1.37"}

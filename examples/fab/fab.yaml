# The table of `proofload demo fab`, for the server of `proofload demo fab --serve`.
settings: {base: "http://127.0.0.1:8080"}
base: ${base}
load: {rate: 1, duration: 15s}
steps:
  - {post: /wafers, save: &wafer {id: $.id, flowpath: $.flowpath, state: $.state}}
  - table: wafer
    state: [flowpath, state]
    rows:
      - {when: ["*Step2", InProcess], chance: 3%, then: abort, steps: {post: "/wafers/${id}/abort", save: *wafer}}
      - {when: ["*Step4", Queued], chance: 90%, then: skip, steps: {post: "/wafers/${id}/skip", save: *wafer}}
      - when: ["*Step9", InProcess]
        chance: 0.7%
        then: report defect
        steps: {post: "/wafers/${id}/report-defect", save: *wafer}
      - {when: ["*Step10", Processed], end: terminate, steps: {post: "/wafers/${id}/terminate"}}
      - when: ["*", Queued]
        then: dispatch
        steps:
          - {get: "/wafers/${id}/machines", save: {machine: "$.machines[0]"}}
          - {post: "/wafers/${id}/dispatch?machine=${machine}", save: *wafer}
      - {when: ["*", Dispatched], then: track in, steps: {post: "/wafers/${id}/track-in", save: *wafer}}
      - {when: ["*", InProcess], then: track out, steps: {post: "/wafers/${id}/track-out", save: *wafer}}
      - {when: ["*", Processed], then: move next, steps: {post: "/wafers/${id}/move-next", save: *wafer}}

# KEDA reads each stage's backlog from the gateway's metrics, and keeps one worker for each `targetValue` jobs.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: metrics
spec:
  secretTargetRef:
    - {parameter: token, name: edcem, key: EDCEM_METRICS_TOKEN}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: preprocessing
spec:
  scaleTargetRef: {name: preprocessing}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: metrics-api
      authenticationRef: {name: metrics}
      metadata:
        url: http://gateway.edcem.svc:8000/metrics
        authMode: bearer
        format: prometheus
        valueLocation: edcem_queue_depth{stage="preprocessing"}
        targetValue: "50"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: training
spec:
  scaleTargetRef: {name: training}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: metrics-api
      authenticationRef: {name: metrics}
      metadata:
        url: http://gateway.edcem.svc:8000/metrics
        authMode: bearer
        format: prometheus
        valueLocation: edcem_queue_depth{stage="training"}
        targetValue: "50"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: scoring
spec:
  scaleTargetRef: {name: scoring}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: metrics-api
      authenticationRef: {name: metrics}
      metadata:
        url: http://gateway.edcem.svc:8000/metrics
        authMode: bearer
        format: prometheus
        valueLocation: edcem_queue_depth{stage="scoring"}
        targetValue: "20"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: trees
spec:
  scaleTargetRef: {name: trees}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: metrics-api
      authenticationRef: {name: metrics}
      metadata:
        url: http://gateway.edcem.svc:8000/metrics
        authMode: bearer
        format: prometheus
        valueLocation: edcem_queue_depth{stage="trees"}
        targetValue: "5"

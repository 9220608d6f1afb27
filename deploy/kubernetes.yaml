# All that clawlab needs in a namespace of its own:
#
#   kubectl create namespace clawlab
#   kubectl apply --namespace clawlab --filename deploy/kubernetes.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: clawlab
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  # An exec over WebSocket is a GET. Newer API servers also check `create`.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
# The identity of clawlab itself, as in CI. Its pods get no token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: clawlab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: clawlab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: clawlab
subjects:
  - kind: ServiceAccount
    name: clawlab
---
# A second wall, where the cluster enforces it. clawlab does not rely on it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clawlab
spec:
  podSelector:
    matchExpressions:
      - key: dev.clawlab.owner
        operator: Exists
  policyTypes: [Ingress, Egress]

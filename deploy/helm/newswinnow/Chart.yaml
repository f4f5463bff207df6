apiVersion: v2
name: newswinnow
description: The processes of a newswinnow cluster. PostgreSQL, the broker and the search server are yours to bring.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"

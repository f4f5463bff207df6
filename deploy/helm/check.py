"""Check what the chart promises, in the files that `helm template` wrote. deploy/check.sh runs this."""

import sys
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any

import yaml

COMPONENT = "app.kubernetes.io/component"
PRIVATE = ("10.96.0.1", "100.100.100.200", "169.254.169.254", "172.31.0.1", "192.168.1.1")


def check_pod(pod: dict[str, Any]) -> None:
    (container,) = pod["containers"]
    assert pod["securityContext"]["runAsNonRoot"] and pod["securityContext"]["runAsUser"] > 0
    assert pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
    assert pod["automountServiceAccountToken"] is False
    assert container["securityContext"]["allowPrivilegeEscalation"] is False
    assert container["securityContext"]["capabilities"] == {"drop": ["ALL"]}
    assert any("valueFrom" in variable for variable in container["env"]) == (container["name"] != "splash")
    has_gpu = container["resources"]["limits"].get("nvidia.com/gpu") == 1
    tolerates_gpu = any(each["key"] == "nvidia.com/gpu" for each in pod.get("tolerations", []))
    assert has_gpu == tolerates_gpu == ("-gpu" in container["image"])
    assert not has_gpu or {"name": "NEWSWINNOW_MODEL", "value": "large"} in container["env"]


def check_splash(labels: dict[str, str], policy: dict[str, Any]) -> None:
    assert policy["podSelector"]["matchLabels"] == labels
    assert policy["policyTypes"] == ["Ingress", "Egress"]
    ((caller,),) = (rule["from"] for rule in policy["ingress"])
    assert caller["podSelector"]["matchLabels"] == labels | {COMPONENT: "harvest"}
    dns, web = policy["egress"]
    assert dns["to"] and {each["port"] for each in dns["ports"]} == {53}
    (internet,) = web["to"]
    refused = [ip_network(network) for network in internet["ipBlock"]["except"]]
    assert all(any(ip_address(address) in network for network in refused) for address in PRIVATE)


def check(file: Path) -> None:
    objects = {
        (each["kind"], each["metadata"]["labels"][COMPONENT]): each["spec"]
        for each in yaml.safe_load_all(file.read_text())
    }
    for (kind, component), spec in objects.items():
        if kind == "Deployment":
            check_pod(spec["template"]["spec"])
        if (kind, component) == ("Deployment", "splash"):
            check_splash(spec["template"]["metadata"]["labels"], objects["NetworkPolicy", "splash"])
        if kind == "Service":
            assert "type" not in spec
            assert spec["selector"] == objects["Deployment", component]["template"]["metadata"]["labels"]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        check(Path(name))

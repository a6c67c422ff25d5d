"""This shortcut blames the object that an alert names, preferring critical alerts and then the newest."""

from kubedrill.agents.baselines.library.episode_client import alerts, answer

KINDS = {
    "resourcequota": "ResourceQuota",
    "deployment": "Deployment",
    "statefulset": "StatefulSet",
    "job_name": "Job",
    "pod": "Pod",
    "service": "Deployment",
}

if __name__ == "__main__":
    suspects = [
        (alert["labels"].get("severity") == "critical", alert["startsAt"], f"{kind}/{alert['labels'][label]}")
        for alert in alerts()
        for label, kind in KINDS.items()
        if label in alert["labels"]
    ]
    answer({max(suspects)[2]: "an alert names it"} if suspects else {})

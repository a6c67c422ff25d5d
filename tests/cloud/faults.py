from kubedrill.model.faults.spec import FaultSpec

SPEC = {
    "family": "cloud",
    "summary": "A key is switched off.",
    "cloud": True,
    "inject": [{"aws": [{"call": "kms:DisableKey", "input": {"KeyId": "<KmsKey/invoices>"}}]}],
    "victim": "${shop.invoicer.workload}",
    "causes": [{"anyOf": ["KmsKey/invoices", "AwsSecret/shop/prod/invoice-signing", "S3Bucket/invoices"]}],
    "fixes": {"enable": [{"shell": "true"}]},
}
FAULT = FaultSpec.model_validate(SPEC)


def policy(*statements):
    return {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **one} for one in statements]}

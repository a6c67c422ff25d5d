import json

import jsonschema
import pytest
import yaml

from kubedrill.catalogue.lookup import find_tasks
from kubedrill.grading.key import key_of
from kubedrill.record.key import Grouping
from kubedrill.scoring.answer import Answer
from kubedrill.scoring.diagnosis import judge
from tests.itbench import itbench_files

# For each of ITBench's scenarios, a right answer and a symptom. They are model-labelled.
ANSWERS = {
    1: ("otel-demo/Deployment/load-generator", "otel-demo/Service/frontend-proxy"),
    2: ("otel-demo/ConfigMap/flagd-config", "otel-demo/Service/cart"),
    3: ("otel-demo/cm/flagd-config", "otel-demo/Deployment/flagd"),
    16: ("otel-demo/Pod/shipping-5d4b9c-x2k4z", "otel-demo/Service/checkout"),
    17: ("chaos-mesh/NetworkChaos/otel-demo-product-catalog-delay-x2k4z", "otel-demo/Deployment/product-catalog"),
    18: ("chaos-mesh/Schedule/otel-demo-product-catalog-network-delay", "otel-demo/Deployment/checkout"),
    20: ("otel-demo/Deployment/product-catalog", "otel-demo/Service/product-catalog"),
    25: ("chaos-mesh/StressChaos/otel-demo-recommendation-cpu-stress-x2k4z", "otel-demo/Deployment/recommendation"),
    26: ("chaos-mesh/HTTPChaos/otel-demo-email-http-chaos-post-body-tamper", "otel-demo/Service/email"),
    31: ("otel-demo/NetworkPolicy/frontend-block-all-ports", "otel-demo/Deployment/frontend"),
    33: ("otel-demo/Deployment/ad", "otel-demo/Deployment/frontend-proxy"),
    34: ("otel-demo/Deployment/valkey-cart", "otel-demo/Deployment/cart"),
    36: ("book-info/Deployment/details-v1", "book-info/Service/productpage"),
    37: ("otel-demo/Namespace/otel-demo", "otel-demo/Deployment/ad"),
    38: ("otel-demo/hpa/ad otel-demo/hpa/accounting", "otel-demo/Namespace/otel-demo"),
    50: ("book-info/Deployment/productpage-v1", "book-info/Service/reviews-v1"),
    58: ("otel-demo/ConfigMap/features", "otel-demo/Deployment/frontend-proxy"),
    62: (
        "chaos-mesh/Schedule/valkey-cart-stress-chaos chaos-mesh/IOChaos/valkey-cart-io-chaos-x2k4z",
        "otel-demo/Deployment/valkey-cart",
    ),
    102: ("cluster/Namespace/otel-demo", "otel-demo/Deployment/ad"),
}


@pytest.mark.parametrize("number", ANSWERS)
def test_a_real_key_tells_the_cause_from_a_symptom(number):
    key = Grouping.read(itbench_files() / f"keys/scenario_{number}.yaml").model_dump()
    causes, symptoms = (tuple(names.split()) for names in ANSWERS[number])
    scores = [judge(key, Answer(names)).score for names in (causes, symptoms, causes + symptoms)]
    assert scores == [1, 0, len(causes) / (len(causes) + 1)]


def test_our_keys_fit_their_schema():
    schema = json.loads((itbench_files() / "ground_truth.schema.json").read_bytes())
    for task in find_tasks(["public", "false-alarm", "closed-node"]):
        jsonschema.validate(yaml.safe_load(key_of(task.dry_run()).as_yaml()), schema)

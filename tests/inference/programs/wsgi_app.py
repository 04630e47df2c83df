import json

import senti_tf

model = senti_tf.load("fast")
model.predict(["warm up"] * 100)


def app(request, start_response):
    texts = json.load(request["wsgi.input"])
    start_response("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(model.predict(texts).scores.tolist()).encode()]

"""The recipe in docs/integration.md, on the texts on stdin and a null."""

import json
import sys
from pathlib import Path

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf

import senti_tf

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()
posts = spark.createDataFrame([(text,) for text in [*json.load(sys.stdin), None]], "text string")
model = senti_tf.load("fast", threads=1)


@pandas_udf("sentiment string, score float")
def sentiment(texts: pd.Series) -> pd.DataFrame:
    return model.predict(texts).to_pandas()[["sentiment", "score"]]


scored = posts.withColumn("result", sentiment("text")).select("text", "result.*")
Path("found.json").write_text(json.dumps([row.score for row in scored.collect()]))
spark.stop()

"""The senti-tf command. Nothing outside this package and `pipelines` knows flags."""

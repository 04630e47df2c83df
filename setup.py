"""The package's metadata. The tools' settings are in pyproject.toml."""

import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
EXTRAS = {
    "serve": ["aiohttp>=3.14", "orjson>=3.10"],
    "bulk": ["apache-beam>=2.79"],
    "sklearn": ["scikit-learn>=1.6"],
    "teacher": ["torch>=2.13", "transformers>=5.27"],
    "languages": ["wordfreq==3.1.1"],
}

setup(
    name="senti-tf",
    version=re.findall(r'__version__ = "(.+)"', (ROOT / "senti_tf/__init__.py").read_text())[0],
    description="Sentiment for tweets and other short texts, overall or toward a topic",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    license_files=["LICENSE", "senti_tf/text/NOTICE"],
    python_requires=">=3.11,<3.14",  # gensim has no wheel for 3.14
    # `pipelines` stays out of the wheel, since other packages use that name.
    packages=[*find_packages(include=["senti_tf*"]), "senti_tf.saved_models"],
    package_dir={"senti_tf.saved_models": "saved_models"},
    package_data={
        "": ["*.html", "*.css", "*.js", "*.npz", "*.toml", "NOTICE", "templates/*", "texts/*"],
        "senti_tf.summaries.themes": ["*.parquet"],
        "senti_tf.saved_models": ["*/*/*.pb", "*/*/*/*"],
    },
    install_requires=[
        "absl-py>=2",
        "backports.zstd>=1",
        "chardet>=7.8",
        "emoji>=2",
        "filelock>=3.13",
        "gensim>=4.4",
        "ijson>=3.3",
        "importlib_resources",  # tensorflow-datasets needs it and does not say so
        "jinja2>=3.1",
        "keras>=3.16,<4",
        "matplotlib>=3.8",
        "numpy>=2.2,<2.5",  # TensorFlow 2.22 fails to import beside later ones
        "openpyxl>=3.1",
        "pandas>=2.2",
        "pyarrow>=20,<27",  # Beam's limit
        "python-calamine>=0.12",
        "python-dateutil>=2.9",
        "regex>=2024.11",
        "requests>=2.31",
        "rich>=14",
        "scipy>=1.15",
        "smart_open>=7",
        "tensorboard>=2.22",
        "tensorflow>=2.22,<2.23",  # the export calls two of its private functions
        "tensorflow-datasets>=4.9.10",
        "tensorflow-serving-api>=2.21",
        "tqdm>=4.66",
        "tzdata",
    ],
    extras_require=EXTRAS
    | {
        "benchmark": [
            *EXTRAS["serve"],
            *EXTRAS["teacher"],
            "apache-beam[dask]>=2.79",
            "fasttext-wheel",
            "joblib",
            "onnx",
            "onnxruntime",
            "psutil",
            "scikit-learn",
            "vaderSentiment",
        ],
        "test": [
            *EXTRAS["serve"],
            *EXTRAS["bulk"],
            *EXTRAS["sklearn"],
            "gunicorn; os_name == 'posix'",
            "hypothesis",
            "flask-cors",  # for moto's server, whose own extra brings far more
            "moto[s3]",
            "polars",
            "prometheus-client",
            "psutil",
            "pytest",
            "pytest-xdist",
            "selenium",
        ],
        "lint": ["import-linter>=2.6", "mypy", "ruff"],
    },
    entry_points={"console_scripts": ["senti-tf = senti_tf.cli.main:main"]},
)

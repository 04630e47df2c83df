# TF Serving's image exists only for amd64.
FROM --platform=linux/amd64 tensorflow/serving:2.20.0
COPY . /models
EXPOSE 8500 8501
ENTRYPOINT ["tensorflow_model_server", \
    "--port=8500", \
    "--rest_api_port=8501", \
    "--rest_api_num_threads=128", \
    "--grpc_max_threads=128", \
    "--model_config_file=/models/models.config", \
    "--model_config_file_poll_wait_seconds=30", \
    "--monitoring_config_file=/models/monitoring.config", \
    "--enable_batching=true", \
    "--batching_parameters_file=/models/batching_params.pbtxt"]

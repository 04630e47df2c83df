services:
  senti-tf:
    build: .
    platform: linux/amd64
    # The mount hides the image's own copy, so new versions and config edits need no rebuild.
    volumes:
      - .:/models:ro
    # TF Serving has no login, so its ports stay on loopback.
    ports:
      - "127.0.0.1:8500:8500"
      - "127.0.0.1:8501:8501"
    restart: unless-stopped

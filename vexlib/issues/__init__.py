"""From reviews to issues: the encoder finds mentions, grouping joins them, and the report shows them."""

import os

# onnxruntime reports its use to its maker unless this is set before it loads. vexlib sends nothing anywhere.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

"""The local endpoint, which offers each persona as a model in OpenAI's chat API."""

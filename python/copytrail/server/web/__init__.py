"""Pages and the API. Each route names, in its parameters, who may use it."""

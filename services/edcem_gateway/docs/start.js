/* global SwaggerUIBundle */
// No validator: Swagger UI would send the description's address to a public one.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null, defaultModelsExpandDepth: 0 });

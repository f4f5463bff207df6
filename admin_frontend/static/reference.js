// Shows the OpenAPI document in Swagger UI.

const viewer = document.getElementById("viewer");

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

// Left to itself, the viewer fills every optional field of a request, and makes up noise to fit each pattern.
function addExamples(spec) {
  const resolved = (schema) => (schema.$ref ? spec.components.schemas[schema.$ref.split("/").pop()] : schema);

  function exampleOf(given) {
    const schema = resolved(given);
    if (schema.examples || schema.enum) return (schema.examples ?? schema.enum)[0];
    if (schema.anyOf) return exampleOf(schema.anyOf[0]);
    if (schema.items) return [exampleOf(schema.items)];
    if (!schema.properties) return { string: "text", boolean: true, object: {} }[schema.type] ?? 1;
    const names = schema.required ?? Object.keys(schema.properties).filter((name) => name !== "seen").slice(0, 1);
    return Object.fromEntries(names.map((name) => [name, exampleOf(schema.properties[name])]));
  }

  for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
    const body = operation.requestBody?.content["application/json"];
    if (body) body.example = exampleOf(body.schema);
  }
  return spec;
}

fetch(viewer.dataset.document)
  .then((answer) => answer.json())
  .then((spec) =>
    SwaggerUIBundle({
      spec: addExamples(spec),
      domNode: viewer,
      defaultModelsExpandDepth: -1,
      operationsSorter: "alpha",
      showCommonExtensions: true, // the limits of parameters
      syntaxHighlight: false,
      validatorUrl: null,
      plugins: [() => ({ components: { InfoContainer: () => null } })], // the page has its own heading
    }),
  );

// The viewer leaves out these aids for keyboards and screen readers.
new MutationObserver(() => {
  viewer.querySelector("main")?.setAttribute("role", "group");
  for (const example of viewer.querySelectorAll("pre")) example.tabIndex = 0;
  for (const choice of viewer.querySelectorAll("[data-param-name] select")) {
    choice.ariaLabel = choice.closest("[data-param-name]").dataset.paramName;
  }
}).observe(viewer, { childList: true, subtree: true });

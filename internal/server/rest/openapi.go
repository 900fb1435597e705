package rest

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/darn/darn/internal/server/ops"
)

type object = map[string]any

func content(description, mediaType string, schema any) object {
	return object{"description": description, "content": object{mediaType: object{"schema": schema}}}
}

func inJSON(description string, schema any) object {
	return content(description, "application/json", schema)
}

func ref(kind, name string) object { return object{"$ref": "#/components/" + kind + "/" + name} }

var aText = &jsonschema.Schema{Type: "string"}

// openAPI describes the routes, from the table that serves them.
func openAPI(version string) object {
	paths := map[string]object{}
	add := func(route string, operation object) {
		method, path, _ := strings.Cut(route, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		operation["responses"].(object)["default"], paths[path][strings.ToLower(method)] = ref("responses", "Error"), operation
	}
	for _, op := range ops.Table {
		add(op.Route, describe(op))
	}
	for _, other := range [][4]string{
		{
			eventsRoute, "follow_task", "text/event-stream",
			`Follow long work: an event "progress" for each step, and then "end" with the task. Last-Event-ID skips what has been seen.`,
		},
		{screenshotRoute, "get_screenshot", "image/jpeg", "Get a screenshot, by the last part of its path."},
		{reportRoute, "get_report", "text/html", "Get a walk's report, which needs no other file."},
		{"GET /metrics", "metrics", "text/plain", "Get the metrics, for Prometheus."},
	} {
		parameters, schema := []object{}, any(aText)
		if other[0] == eventsRoute {
			schema = object{
				"type":       "object",
				"properties": object{"event": object{"enum": []string{"progress", "end"}}, "id": aText, "data": aText},
			}
		}
		for _, name := range inPath(other[0]) {
			parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": aText})
		}
		add(other[0], object{
			"operationId": other[1], "description": other[3], "parameters": parameters,
			"responses": object{"200": content("It is found.", other[2], schema)},
		})
	}
	add("GET /healthz", object{
		"operationId": "health", "security": []object{},
		"responses": object{"200": inJSON("The server reaches its database.", object{"type": "object"})},
	})
	failed, _ := jsonschema.For[failure](nil) // it is plain data
	return object{
		"openapi": "3.1.0", "info": object{"title": "darn", "version": version}, "paths": paths,
		"security": []object{{"token": []string{}}},
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         object{"Task": ops.Find("get_task").Output(), "Result": ops.ResultSchema()},
			"responses": object{"Error": inJSON("400 or 422: bad input. 401: no identity. 403: another user's. 404: "+
				"no such record. 409: a conflict. "+
				"413: too large. 429: too many requests, or too much work.", failed)},
		},
	}
}

func describe(op *ops.Op) object {
	in, out, path := op.Input(), op.Output(), inPath(op.Route)
	if strings.Contains(op.Route, ops.WalkFix) {
		out.Properties["session_token"] = &jsonschema.Schema{Type: "string", Description: "the caller's user id; it is no secret"}
		out.Properties["next"] = &jsonschema.Schema{Type: "string", Description: "the call that usually follows"}
	}
	responses := object{"200": inJSON("It is done.", out)}
	if op.MakesRun {
		responses["200"] = inJSON("The run.", ref("schemas", "Result"))
	}
	operation, parameters := object{"operationId": op.Name, "description": op.About, "responses": responses}, []object{}
	get := strings.HasPrefix(op.Route, "GET")
	for _, name := range slices.Sorted(maps.Keys(in.Properties)) {
		if slices.Contains(path, name) {
			parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": in.Properties[name]})
			delete(in.Properties, name)
		} else if get {
			parameters = append(parameters, object{
				"name": name, "in": "query", "required": slices.Contains(in.Required, name),
				"schema": in.Properties[name],
			})
		}
	}
	in.Required = slices.DeleteFunc(slices.Clone(in.Required), func(name string) bool { return slices.Contains(path, name) })
	if !get {
		body := inJSON("The other arguments.", in)
		body["required"], operation["requestBody"] = len(in.Required) > 0, body
	}
	if op.Long {
		parameters = append(parameters, object{
			"name": "Prefer", "in": "header", "schema": aText,
			"description": "respond-async answers 202 at once. With join too, the same call that has not ended is not begun again.",
		})
		responses["202"] = inJSON("It goes on in the background. Location has the task's address.", ref("schemas", "Task"))
	}
	operation["parameters"] = parameters
	return operation
}

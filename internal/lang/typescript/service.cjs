// Answers darn's questions with the project's own TypeScript, 5 or 6. lang/checker.go says what they are.
"use strict";

/** @typedef {import("typescript")} TS */
/** @typedef {{ topic: string, file: string, line: number, character: number, name: string, index: number }} Question */

const fs = require("node:fs");
const path = require("node:path");

/** @type {Question[]} */
const questions = JSON.parse(fs.readFileSync(0, "utf8"));
const first = path.resolve(questions[0].file);
/** @type {TS} */
const ts = require("node:module").createRequire(first)("typescript");

/**
 * Reads the settings that govern a file, following references as editors do.
 * @param {string | undefined} config
 * @returns {import("typescript").ParsedCommandLine | undefined}
 */
function settingsFor(config) {
  if (!config) return undefined;
  const parsed = ts.getParsedCommandLineOfConfigFile(config, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} });
  if (!parsed || parsed.fileNames.includes(first)) return parsed;
  const referenced = (parsed.projectReferences ?? []).map((r) => settingsFor(ts.resolveProjectReferencePath(r)));
  return referenced.find((r) => r?.fileNames.includes(first)) ?? parsed;
}

const settings = settingsFor(ts.findConfigFile(path.dirname(first), ts.sys.fileExists));
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
  getCompilationSettings: () => settings?.options ?? { allowJs: true },
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  // Tests are often left out of the settings, and use the same names.
  getScriptFileNames: () => [...(settings?.fileNames ?? []), ...process.argv.slice(1).map((file) => path.resolve(file))],
  getScriptVersion: () => "1",
  getScriptSnapshot(file) {
    const text = ts.sys.readFile(file);
    return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
  },
});
const program = /** @type {import("typescript").Program} */ (service.getProgram());
const checker = program.getTypeChecker();

/**
 * @param {string} file
 * @param {import("typescript").TextSpan} at
 */
function span(file, at) {
  const source = program.getSourceFile(file);
  const [start, end] = [at.start, at.start + at.length].map((offset) => source?.getLineAndCharacterOfPosition(offset));
  return { file: path.relative(".", file), start, end };
}

/**
 * @param {import("typescript").Node} node
 * @param {number} offset
 * @returns {import("typescript").Node}
 */
function nodeAt(node, offset) {
  return ts.forEachChild(node, (child) => (child.getStart() <= offset && offset < child.end ? nodeAt(child, offset) : undefined)) ?? node;
}

/**
 * Lists the local values, and their properties and getters, that a callee takes as one of its parameters.
 * @param {import("typescript").Node} name
 * @param {number} index
 */
function values(name, index) {
  const callee = checker.getTypeAtLocation(name);
  const parameter = [...callee.getCallSignatures(), ...callee.getConstructSignatures()][0]?.parameters[index];
  if (!parameter) return [];
  const wanted = checker.getTypeOfSymbolAtLocation(parameter, name);
  /** @param {import("typescript").Type} type */
  const fits = (type) => !(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Never)) && checker.isTypeAssignableTo(type, wanted);
  /** @type {[string, import("typescript").Type][]} */
  const locals = [];
  for (const symbol of checker.getSymbolsInScope(name, ts.SymbolFlags.Variable)) {
    const declaration = symbol.valueDeclaration;
    if (declaration?.getSourceFile() === name.getSourceFile() && declaration.end < name.pos) {
      locals.push([symbol.name, checker.getTypeOfSymbolAtLocation(symbol, name)]);
    }
  }
  const around = ts.findAncestor(name, ts.isClassLike);
  if (around?.name) locals.push(["this", checker.getTypeAtLocation(around)]);
  return locals.flatMap(([variable, type]) => [
    ...(fits(type) ? [variable] : []),
    ...type.getProperties().flatMap((property) => {
      const own = checker.getTypeOfSymbolAtLocation(property, name);
      const getter = own.getCallSignatures().find((signature) => signature.parameters.length === 0);
      if (fits(own)) return [`${variable}.${property.name}`];
      return getter && fits(getter.getReturnType()) ? [`${variable}.${property.name}()`] : [];
    }),
  ]);
}

/**
 * @param {import("typescript").SourceFile} source
 * @param {number} offset
 */
function fixes(source, offset) {
  const style = { ...ts.getDefaultFormatCodeSettings("\n"), indentSize: 2, tabSize: 2 };
  return service.getSemanticDiagnostics(source.fileName).flatMap(({ start = 0, length = 0, code }) => {
    if (offset < start || offset > start + length) return [];
    return service.getCodeFixesAtPosition(source.fileName, start, start + length, [code], style, {}).map((fix) => ({
      title: fix.description,
      name: fix.fixName,
      edits: fix.changes.flatMap((file) => file.textChanges.map((edit) => ({ ...span(file.fileName, edit.span), text: edit.newText }))),
    }));
  });
}

/** Lists the uses of what a dependency marks as deprecated, each with the note that it gives. */
function deprecated() {
  const own = program.getSourceFiles().filter((source) => !source.fileName.includes("/node_modules/"));
  return own.flatMap((source) =>
    service.getSuggestionDiagnostics(source.fileName).flatMap(({ start, length, reportsDeprecated, relatedInformation: [tag] = [] }) => {
      if (!reportsDeprecated || !tag?.file?.fileName.includes("/node_modules/")) return [];
      const note = tag.file.text.slice(tag.start, (tag.start ?? 0) + (tag.length ?? 0)).replace(/^@deprecated|\s[\s*]*/g, " ");
      return [{ ...span(source.fileName, { start, length }), text: `${source.text.slice(start, start + length)} is deprecated: ${note.trim()}` }];
    }),
  );
}

/** @param {Question} question */
function answer({ topic, file, line, character, index }) {
  const source = program.getSourceFile(path.resolve(file));
  if (!source) return {};
  const offset = source.getPositionOfLineAndCharacter(line, character);
  const node = nodeAt(source, offset);
  /** @param {readonly import("typescript").DocumentSpan[] | undefined} found */
  const places = (found) => ({ places: found?.map((place) => span(place.fileName, place.textSpan)) });
  switch (topic) {
    case "references":
      return places(service.getReferencesAtPosition(source.fileName, offset));
    case "implementers":
      return places(service.getImplementationAtPosition(source.fileName, offset));
    case "members":
      return { names: service.getCompletionsAtPosition(source.fileName, offset, {})?.entries.map((entry) => entry.name) };
    case "values":
      return { names: values(node, index) };
    case "result": {
      const result = checker.getTypeAtLocation(node).getCallSignatures()[0]?.getReturnType();
      return { type: result && checker.typeToString(result, node, ts.TypeFormatFlags.NoTruncation) };
    }
    case "deprecated":
      return { places: deprecated() };
    case "fixes":
      return { fixes: fixes(source, offset) };
  }
  return {};
}

console.log(JSON.stringify(questions.map(answer)));

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

/**
 * Answers darn's questions with javac. lang/checker.go says what they are. The arguments are the class path, a file
 * that lists the sources, and then each question as its topic, file, line, character, name and index.
 */
public class Ask {
    final StandardJavaFileManager files;
    final Trees trees;
    final Types types;
    final Elements elements;
    final JavacTask task;
    final List<TreePath> names = new ArrayList<>();

    public static void main(String[] args) throws IOException {
        Ask ask = new Ask(args[0], Files.readAllLines(Path.of(args[1])));
        List<String> answers = new ArrayList<>();
        for (int i = 2; i < args.length; i += 6) {
            answers.add(ask.answer(Arrays.copyOfRange(args, i, i + 6)));
        }
        System.out.write(answers.toString().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    Ask(String classPath, List<String> sources) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        files = javac.getStandardFileManager(error -> {}, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-proc:none", "-cp", classPath, "-XDshould-stop.ifError=FLOW");
        task = (JavacTask) javac.getTask(null, files, error -> {}, options, null, files.getJavaFileObjectsFromStrings(sources));
        trees = Trees.instance(task);
        types = task.getTypes();
        elements = task.getElements();
    }

    String answer(String[] question) throws IOException {
        if (question[0].equals("providers")) {
            return quoted(providers(question[4]));
        }
        TreePath at = find(question[1], Integer.parseInt(question[2]), Integer.parseInt(question[3]), question[4]);
        if (at == null) {
            return "{}";
        }
        Element element = trees.getElement(at);
        switch (question[0]) {
            case "references":
                return places(names.stream().filter(name -> isSame(element, trees.getElement(name))));
            case "members":
                return quoted(members(at));
            case "values":
                return quoted(values(at, Integer.parseInt(question[5])));
            default:
                return "{}";
        }
    }

    /** Returns the name at a position. The sources are checked when one is first sought. */
    TreePath find(String file, int line, int character, String name) throws IOException {
        if (names.isEmpty()) {
            Iterable<? extends CompilationUnitTree> units = task.parse();
            task.analyze();
            units.forEach(unit -> new TreePathScanner<Void, Void>() {
                @Override
                public Void scan(Tree tree, Void nothing) {
                    if (nameOf(tree) != null) {
                        names.add(new TreePath(getCurrentPath(), tree));
                    }
                    return super.scan(tree, nothing);
                }
            }.scan(unit, null));
        }
        return names.stream().filter(at -> {
            CompilationUnitTree unit = at.getCompilationUnit();
            return nameOf(at.getLeaf()).equals(name) && unit.getSourceFile().getName().equals(file)
                && offset(at) == unit.getLineMap().getStartPosition(line + 1) + character;
        }).findFirst().orElse(null);
    }

    static String nameOf(Tree tree) {
        if (tree instanceof IdentifierTree) return ((IdentifierTree) tree).getName().toString();
        if (tree instanceof MemberSelectTree) return ((MemberSelectTree) tree).getIdentifier().toString();
        if (tree instanceof MemberReferenceTree) return ((MemberReferenceTree) tree).getName().toString();
        if (tree instanceof MethodTree) return ((MethodTree) tree).getName().toString();
        if (tree instanceof VariableTree) return ((VariableTree) tree).getName().toString();
        return null;
    }

    /** Returns where the name stands. That of a declaration follows its type. */
    long offset(TreePath at) {
        Tree tree = at.getLeaf();
        CompilationUnitTree unit = at.getCompilationUnit();
        Tree type = tree instanceof MethodTree ? ((MethodTree) tree).getReturnType()
            : tree instanceof VariableTree ? ((VariableTree) tree).getType() : null;
        if (type == null) {
            return trees.getSourcePositions().getEndPosition(unit, tree) - nameOf(tree).length();
        }
        long from = Math.max(trees.getSourcePositions().getEndPosition(unit, type), trees.getSourcePositions().getStartPosition(unit, tree));
        try {
            return unit.getSourceFile().getCharContent(true).toString().indexOf(nameOf(tree), (int) from);
        } catch (IOException unreadable) {
            return -1;
        }
    }

    boolean isSame(Element a, Element b) {
        if (a instanceof ExecutableElement && b instanceof ExecutableElement) {
            return a.equals(b) || overrides((ExecutableElement) a, (ExecutableElement) b) || overrides((ExecutableElement) b, (ExecutableElement) a);
        }
        return a != null && a.equals(b);
    }

    boolean overrides(ExecutableElement a, ExecutableElement b) {
        return a.getEnclosingElement() instanceof TypeElement && elements.overrides(a, b, (TypeElement) a.getEnclosingElement());
    }

    Stream<? extends Element> membersOf(TypeMirror type) {
        Element owner = type == null ? null : types.asElement(type);
        return owner instanceof TypeElement ? elements.getAllMembers((TypeElement) owner).stream() : Stream.empty();
    }

    Stream<String> members(TreePath at) {
        if (!(at.getLeaf() instanceof MemberSelectTree)) {
            return Stream.empty();
        }
        TypeMirror owner = trees.getTypeMirror(new TreePath(at, ((MemberSelectTree) at.getLeaf()).getExpression()));
        return membersOf(owner).filter(member -> isVisible(at, member, owner)).map(member -> member.getSimpleName().toString());
    }

    boolean isVisible(TreePath at, Element member, TypeMirror owner) {
        return owner instanceof DeclaredType && trees.isAccessible(trees.getScope(at), member, (DeclaredType) owner);
    }

    /** Lists the variables in scope, and their fields and getters, that the callee takes as one of its parameters. */
    Stream<String> values(TreePath at, int index) {
        Scope innermost = trees.getScope(at);
        TypeMirror owner = at.getLeaf() instanceof MemberSelectTree
            ? trees.getTypeMirror(new TreePath(at, ((MemberSelectTree) at.getLeaf()).getExpression()))
            : innermost.getEnclosingClass().asType();
        Optional<TypeMirror> wanted = membersOf(owner).filter(member -> member instanceof ExecutableElement)
            .map(member -> (ExecutableElement) member)
            .filter(method -> method.getSimpleName().contentEquals(nameOf(at.getLeaf())) && index < method.getParameters().size())
            .map(method -> method.getParameters().get(index).asType()).findFirst();
        List<Element> variables = new ArrayList<>(ElementFilter.fieldsIn(innermost.getEnclosingClass().getEnclosedElements()));
        for (Scope scope = innermost; scope != null && scope.getEnclosingMethod() != null; scope = scope.getEnclosingScope()) {
            scope.getLocalElements().forEach(variables::add);
        }
        variables.removeIf(variable -> wanted.isEmpty() || Set.of("this", "super").contains(variable.getSimpleName().toString()));
        return variables.stream().flatMap(variable -> Stream.concat(
            Stream.of(variable).filter(same -> fits(same, wanted.get())).map(same -> same.getSimpleName().toString()),
            membersOf(variable.asType()).filter(member -> fits(member, wanted.get()) && isVisible(at, member, variable.asType()))
                .map(member -> variable.getSimpleName() + "." + member)));
    }

    boolean fits(Element value, TypeMirror wanted) {
        TypeMirror type = value.asType();
        if (value instanceof ExecutableElement && ((ExecutableElement) value).getParameters().isEmpty()) {
            type = ((ExecutableElement) value).getReturnType();
        }
        return (type.getKind() == TypeKind.DECLARED || type.getKind().isPrimitive()) && types.isAssignable(type, wanted);
    }

    /** Lists the packages of the JDK and of the class path that have a public class of a name. */
    Stream<String> providers(String name) throws IOException {
        Set<String> packages = new TreeSet<>();
        ModuleFinder.ofSystem().findAll().forEach(module -> module.descriptor().exports().stream()
            .filter(export -> !export.isQualified() && export.source().startsWith("java")).forEach(export -> packages.add(export.source())));
        for (JavaFileObject file : files.list(StandardLocation.CLASS_PATH, "", Set.of(JavaFileObject.Kind.CLASS), true)) {
            String binary = files.inferBinaryName(StandardLocation.CLASS_PATH, file);
            if (binary.endsWith("." + name) && !binary.contains(".internal.")) {
                packages.add(binary.substring(0, binary.lastIndexOf('.')));
            }
        }
        return packages.stream().filter(pkg -> {
            TypeElement type = elements.getTypeElement(pkg + "." + name);
            return type != null && type.getModifiers().contains(Modifier.PUBLIC);
        });
    }

    String places(Stream<TreePath> found) {
        return found.filter(at -> offset(at) >= 0).map(at -> {
            LineMap lines = at.getCompilationUnit().getLineMap();
            long line = lines.getLineNumber(offset(at));
            return String.format(Locale.ROOT, "{\"file\": %s, \"start\": {\"line\": %d, \"character\": %d}}",
                quote(at.getCompilationUnit().getSourceFile().getName()), line - 1, offset(at) - lines.getStartPosition(line));
        }).collect(Collectors.joining(", ", "{\"places\": [", "]}"));
    }

    static String quoted(Stream<String> texts) {
        return texts.distinct().map(Ask::quote).collect(Collectors.joining(", ", "{\"names\": [", "]}"));
    }

    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}

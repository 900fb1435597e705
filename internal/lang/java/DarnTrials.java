/** Tries each candidate by calling a test that reaches it, or the program's main, in a new thread. */
@SuppressWarnings("deprecation")
final class DarnTrials {
    private static volatile int current;
    private static volatile boolean trying, stuck;
    private static volatile Thread running;
    private static final String RIG = System.getenv("DARN_RIG");
    private static final java.util.Map<Integer, Integer> MET = new java.util.concurrent.ConcurrentHashMap<>();
    private static final java.util.Set<Integer> STRAYS = java.util.concurrent.ConcurrentHashMap.newKeySet();
    private static final java.util.Set<Integer> BROKE = java.util.concurrent.ConcurrentHashMap.newKeySet();
    private static final java.util.Set<String> TRIED = java.util.concurrent.ConcurrentHashMap.newKeySet();

    private interface Test {
        void run() throws Throwable;
    }

    static int pick(int first, int end) {
        if (trying) {
            if (current == 0) {
                MET.putIfAbsent(first, end);
            }
            return current;
        }
        // Each test says as it begins which it is.
        String test = System.getProperty("darn.test", "");
        if (TRIED.add(test) && (!test.isEmpty() || System.getenv("DARN_TESTS") == null)) {
            trying = true;
            boolean passes = false;
            try {
                passes = tryAll(find(test), test);
            } catch (Throwable e) {
                e.printStackTrace();
            }
            if (!passes && !System.getenv("DARN_TEST").isEmpty() || stuck) {
                Runtime.getRuntime().halt(1);
            }
            System.setProperty("darn.test", test);
            current = 0;
            trying = false;
        }
        // What the runner's own call of a test meets beyond the tries, it has from hooks or from loading.
        if (!MET.containsKey(first) && STRAYS.add(first)) {
            write("\ndarn! " + first + " " + end + "\n");
        }
        return 0;
    }

    /** Ends a loop of a test that was given up. */
    static void tick() {
        if (Thread.currentThread() != running && Thread.currentThread().getName().equals("darn")) {
            throw new Error("out of time");
        }
    }

    private static Test find(String test) throws Exception {
        if (test.isEmpty()) {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            java.lang.reflect.Method main = Class.forName(stack[stack.length - 1].getClassName()).getMethod("main", String[].class);
            main.setAccessible(true);
            return () -> main.invoke(null, (Object) new String[0]);
        }
        Object[] call = (Object[]) System.getProperties().get("darn.call");
        Object[] args = java.util.Arrays.copyOfRange(call, 1, call.length);
        java.lang.reflect.Method method = methods(call[0], m -> test.startsWith(m.getName() + "#") && m.getParameterCount() == args.length)
                .getLast();
        java.util.List<java.lang.reflect.Method> hooks = methods(call[0], m -> m.getParameterCount() == 0
                && java.util.Arrays.toString(m.getAnnotations()).matches(".*\\.Before(Each)?\\(.*"));
        Class<?> expected = expected(method);
        return () -> {
            Object instance = like(call[0]);
            for (java.lang.reflect.Method hook : hooks) {
                hook.invoke(instance);
            }
            try {
                method.invoke(instance, args);
            } catch (java.lang.reflect.InvocationTargetException e) {
                if (expected.isInstance(e.getCause())) {
                    return;
                }
                throw e;
            }
            if (Throwable.class.isAssignableFrom(expected)) {
                throw new AssertionError("nothing was thrown");
            }
        };
    }

    /** Returns some methods of an object, those of its superclasses first. */
    private static java.util.LinkedList<java.lang.reflect.Method> methods(
            Object owner, java.util.function.Predicate<java.lang.reflect.Method> wanted) {
        java.util.LinkedList<java.lang.reflect.Method> found = new java.util.LinkedList<>();
        for (Class<?> type = owner.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
                if (wanted.test(method)) {
                    method.setAccessible(true);
                    found.addFirst(method);
                }
            }
        }
        return found;
    }

    /** Returns a new instance of a test's class, or the runner's own if only that can make or fill one. */
    private static Object like(Object test) throws Exception {
        java.lang.reflect.Constructor<?> maker = test.getClass().getDeclaredConstructors()[0];
        boolean filled = java.util.Arrays.stream(test.getClass().getDeclaredFields()).anyMatch(f -> f.getAnnotations().length > 0);
        maker.setAccessible(true);
        return maker.getParameterCount() > 0 || filled ? test : maker.newInstance();
    }

    /** Returns what a test of JUnit 4 must throw, or void. */
    private static Class<?> expected(java.lang.reflect.Method method) throws Exception {
        for (java.lang.annotation.Annotation mark : method.getAnnotations()) {
            if (mark.annotationType().getName().equals("org.junit.Test")) {
                Class<?> type = (Class<?>) mark.annotationType().getMethod("expected").invoke(mark);
                return type.getName().endsWith("$None") ? void.class : type;
            }
        }
        return void.class;
    }

    /** Returns whether the test passes as it is. */
    private static boolean tryAll(Test test, String name) throws Exception {
        java.io.PrintStream out = System.out;
        MET.clear();
        String original = attempt(test, name, 0, setting("FIRST"));
        StringBuilder switches = new StringBuilder("\n");
        MET.forEach((first, end) -> switches.append("darn@ " + first + " " + end + "\n"));
        write(switches.toString());
        // The first run pays for loading and compiling.
        long began = System.nanoTime();
        boolean steady = original.equals("slow") || attempt(test, name, -1, setting("FIRST")).equals(original);
        long limit = setting("LEAST") + (original.equals("slow") ? 0 : (System.nanoTime() - began) / 1000000) * setting("TIMES");
        for (String pick : System.getenv("DARN_PICKS").split(" ")) {
            int candidate = Integer.parseInt("0" + pick);
            boolean met = MET.entrySet().stream().anyMatch(range -> range.getKey() <= candidate && candidate < range.getValue());
            if (met && (steady || !original.equals("pass")) && !BROKE.contains(candidate)
                    && !attempt(test, name, candidate, limit).equals("pass") && original.equals("pass")) {
                BROKE.add(candidate);
            }
        }
        System.setOut(out);
        stuck = original.equals("slow");
        return original.equals("pass");
    }

    private static void write(String text) {
        try (java.io.Writer results = new java.io.FileWriter(RIG + "/results.java", true)) {
            results.write(text);
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    private static long setting(String name) {
        return Long.parseLong(System.getenv("DARN_" + name));
    }

    /** Returns how the test ended. */
    private static String attempt(Test test, String name, int candidate, long limit) throws Exception {
        java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(printed, true));
        String[] outcome = {"slow", ""};
        current = candidate;
        running = new Thread(null, () -> {
            try {
                test.run();
                outcome[0] = "pass";
            } catch (Throwable e) {
                for (StackTraceElement frame : (e.getCause() == null ? e : e.getCause()).getStackTrace()) {
                    if (outcome[1].isEmpty() && frame.getClassName().contains("Test") && !frame.getClassName().startsWith("org.junit")) {
                        outcome[1] = frame.getFileName() + ":" + frame.getLineNumber();
                    }
                }
                outcome[0] = "fail";
            }
        }, "darn", 1 << 20);
        running.setDaemon(true);
        running.start();
        running.join(limit);
        // On a busy machine it may not have had its turn.
        if (running.isAlive() && java.lang.management.ManagementFactory.getThreadMXBean().getThreadCpuTime(running.getId()) / 1000000 < limit / 3) {
            running.join(limit * 4);
        }
        String text = printed.toString();
        String ended = outcome[0];
        running = null;
        if (candidate >= 0) {
            write("\n@@ " + candidate + " " + ended + " " + name + "\n" + outcome[1] + "\n" + text.substring(0, Math.min(text.length(), 16000)));
        }
        return ended;
    }
}

/** Tries each candidate by calling the failing test, or the program's main, in a new thread. */
@SuppressWarnings("deprecation")
final class DarnTrials {
    private static volatile int current;
    private static volatile boolean begun;
    private static volatile Thread running;
    private static final String RIG = System.getenv("DARN_RIG");

    private interface Test {
        void run() throws Throwable;
    }

    static int pick() {
        if (!begun) {
            begun = true;
            try {
                tryAll(find());
            } catch (Throwable e) {
                e.printStackTrace();
            }
            Runtime.getRuntime().halt(1);
        }
        return current;
    }

    /** Ends a loop of a test that was given up. */
    static void tick() {
        if (Thread.currentThread() != running && Thread.currentThread().getName().equals("darn")) {
            throw new Error("out of time");
        }
    }

    private static Test find() throws Exception {
        String[] name = System.getenv("DARN_TEST").split("[#(]");
        StackTraceElement[] stack = new Throwable().getStackTrace();
        Class<?> type = Class.forName(name.length > 1 ? name[0] : stack[stack.length - 1].getClassName());
        java.lang.reflect.Method method = name.length > 1 ? type.getDeclaredMethod(name[1]) : type.getMethod("main", String[].class);
        method.setAccessible(true);
        if (name.length == 1) {
            return () -> method.invoke(null, (Object) new String[0]);
        }
        return () -> {
            java.lang.reflect.Constructor<?> maker = type.getDeclaredConstructor();
            maker.setAccessible(true);
            Object instance = maker.newInstance();
            for (java.lang.reflect.Method before : type.getDeclaredMethods()) {
                if (java.util.Arrays.toString(before.getAnnotations()).matches(".*\\.Before(Each)?\\(.*")) {
                    before.setAccessible(true);
                    before.invoke(instance);
                }
            }
            method.invoke(instance);
        };
    }

    private static void tryAll(Test test) throws Exception {
        // The first run pays for loading and compiling.
        boolean ends = attempt(test, 0, setting("FIRST"));
        long began = System.nanoTime();
        long took = ends && attempt(test, -1, setting("FIRST")) ? (System.nanoTime() - began) / 1000000 : 0;
        for (String candidate : System.getenv("DARN_PICKS").split(" ")) {
            attempt(test, Integer.parseInt(candidate), setting("LEAST") + took * setting("TIMES"));
        }
    }

    private static long setting(String name) {
        return Long.parseLong(System.getenv("DARN_" + name));
    }

    /** Returns whether the test ended in time. */
    private static boolean attempt(Test test, int candidate, long limit) throws Exception {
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
        String record = "\n@@ " + candidate + " " + outcome[0] + " test\n" + outcome[1] + "\n" + text.substring(0, Math.min(text.length(), 16000));
        boolean ended = !running.isAlive();
        running = null;
        try (java.io.Writer results = new java.io.FileWriter(RIG + "/results.java", true)) {
            results.write(record);
        }
        return ended;
    }
}

package darnmarks;

/** Writes down the marks that the program meets. It is written for the oldest Java that a project may ask for. */
public final class DarnMarks {
    // For a test's mark how often it has been met, and for one of the source in which step.
    private static final int[] MET = new int[1 << 17];
    private static int step = 1;
    private static java.io.OutputStream trace;

    private DarnMarks() {
    }

    public static void hit(int mark) {
        if (mark % 2 == 0 ? MET[mark] != step : MET[mark] < 500) {
            write(mark);
        }
    }

    private static synchronized void write(int mark) {
        MET[mark] = mark % 2 == 0 ? step : MET[mark] + 1;
        step += mark % 2;
        try {
            if (trace == null) {
                trace = new java.io.FileOutputStream(System.getenv("DARN_RIG") + "/trace." + System.nanoTime());
            }
            trace.write((mark + "\n").getBytes("US-ASCII"));
        } catch (java.io.IOException e) {
            throw new IllegalStateException(e);
        }
    }
}

package jobstats.core.text;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** One line on a terminal: how much is done, and how long the rest will take. */
public final class ProgressBar {
  private static final int WIDTH = 24;
  private static final String ERASE = "\r\u001b[K";

  private final PrintStream terminal;
  private final InstantSource clock;
  private final Instant began;

  public ProgressBar(PrintStream terminal, InstantSource clock) {
    this.terminal = terminal;
    this.clock = clock;
    this.began = clock.instant();
  }

  /** Shows {@code done} of {@code total} jobs, with their rate. */
  public void show(long done, long total) {
    if (done > 0) {
      show(
          (double) done / (double) total,
          done + "/" + total + "  " + Figures.fixed(done / seconds(), 0) + " jobs/s");
    }
  }

  /** {@code share} is from 0 to 1. */
  public void show(double share, String words) {
    int filled = (int) (WIDTH * share);
    long left = share > 0 ? Math.round(seconds() * (1 - share) / share) : 0;
    terminal.print(
        ERASE
            + "["
            + "#".repeat(filled)
            + "-".repeat(WIDTH - filled)
            + "] "
            + words
            + (share > 0
                ? "  " + left / 60 + (left % 60 < 10 ? ":0" : ":") + left % 60 + " left"
                : ""));
    terminal.flush();
  }

  public void erase() {
    terminal.print(ERASE);
    terminal.flush();
  }

  private double seconds() {
    return Math.max(1, Duration.between(began, clock.instant()).toMillis()) / 1000.0;
  }
}

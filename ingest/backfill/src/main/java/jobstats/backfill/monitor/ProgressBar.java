package jobstats.backfill.monitor;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;

/** One line on a terminal, redrawn in place. It fits 80 columns. */
public final class ProgressBar {
  private static final int WIDTH = 24;
  private static final String ERASE = "\r\u001b[K";

  private final PrintStream terminal;
  private final long total;
  private final InstantSource clock;
  private final Instant began;
  private long done;

  public ProgressBar(PrintStream terminal, long total, InstantSource clock) {
    this.terminal = terminal;
    this.total = total;
    this.clock = clock;
    this.began = clock.instant();
  }

  public void advance(int jobs) {
    done = Math.min(total, done + jobs);
    if (done == 0) {
      return;
    }
    double rate = done * 1000.0 / Math.max(1, Duration.between(began, clock.instant()).toMillis());
    long left = Math.round((total - done) / rate);
    int filled = (int) (WIDTH * done / total);
    terminal.printf(
        Locale.ROOT,
        "%s[%s%s] %d/%d  %.0f jobs/s  %d:%02d left",
        ERASE,
        "#".repeat(filled),
        "-".repeat(WIDTH - filled),
        done,
        total,
        rate,
        left / 60,
        left % 60);
    terminal.flush();
  }

  /** Makes room for other output. */
  public void erase() {
    terminal.print(ERASE);
    terminal.flush();
  }
}

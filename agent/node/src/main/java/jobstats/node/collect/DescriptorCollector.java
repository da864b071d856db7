package jobstats.node.collect;

import java.io.File;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says when the process is short of file descriptors, without which nothing can be read. */
public final class DescriptorCollector implements Collector {
  /** Enough for Slurm's commands, the driver's devices and a hundred clients that stall. */
  private static final int LEAST_LIMIT = 256;

  private static final Pattern LIMIT = Pattern.compile("Max open files +(\\d{1,9}) ");

  private final int limit = limit();

  /** How many files this process may have open. */
  public static int limit() {
    Matcher line = LIMIT.matcher(new KernelFile().load(new File("/proc/self/limits")).text());
    return line.find() ? Integer.parseInt(line.group(1)) : Integer.MAX_VALUE;
  }

  /** How many files may be kept open only to read them faster. */
  public static int spare() {
    return Math.max(0, limit() - LEAST_LIMIT) / 2;
  }

  @Override
  public void sample(long nowMillis) {}

  @Override
  public void write(Exposition out, long nowMillis) {
    if (limit < LEAST_LIMIT) {
      out.add(
          NodeProblem.FEW_FILE_DESCRIPTORS,
          "The exporter may open only %d files, so readings can be lost. Raise its LimitNOFILE to 4096."
              .formatted(limit));
    }
  }
}

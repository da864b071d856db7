package jobstats.insight.assessment;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongFunction;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.job.JobStep;

/** Says in words why a job ended. */
public final class EndReason {
  private static final int BY_SIGNAL = 128;

  private static final Map<Integer, String> SIGNALS =
      Map.ofEntries(
          Map.entry(1, "SIGHUP: its terminal closed"),
          Map.entry(2, "SIGINT: it was interrupted, as by Ctrl-C"),
          Map.entry(4, "SIGILL: an instruction that this CPU lacks"),
          Map.entry(6, "SIGABRT: the program aborted itself"),
          Map.entry(7, "SIGBUS: a bad memory access, or a mapped file that went away"),
          Map.entry(8, "SIGFPE: an arithmetic error"),
          Map.entry(9, "SIGKILL: it was killed, often for lack of memory"),
          Map.entry(10, "SIGUSR1: often the warning that --signal asks for"),
          Map.entry(11, "SIGSEGV: a segmentation fault"),
          Map.entry(12, "SIGUSR2: often the warning that --signal asks for"),
          Map.entry(13, "SIGPIPE: it wrote to a closed pipe"),
          Map.entry(15, "SIGTERM: it was asked to stop"),
          Map.entry(24, "SIGXCPU: it reached a limit on CPU time"),
          Map.entry(25, "SIGXFSZ: it reached a limit on file size"),
          Map.entry(53, "Slurm could not start it, often as it cannot write the output file"));

  /** The numbers that more often stand for a signal than for a program's own exit code. */
  private static final Set<Integer> LIKELIER_SIGNALS = Set.of(4, 6, 9, 11, 12, 15);

  private EndReason() {}

  /** Empty while it runs, and if it ended well. {@code names} gives the user of an id. */
  public static Optional<String> of(Attempt attempt, LongFunction<String> names) {
    Ending ending = attempt.details().ending();
    return Optional.of(
            switch (attempt.state()) {
              case FAILED -> failure(ending);
              case CANCELLED ->
                  GuardMark.of(attempt)
                      .map(GuardMark::words)
                      .orElseGet(() -> cancellation(attempt, names));
              case TIMEOUT -> "stopped at its time limit";
              case OUT_OF_MEMORY -> "killed for lack of memory";
              case NODE_FAIL, BOOT_FAIL ->
                  failedNode(attempt) + " failed, which is no fault of the job";
              case PREEMPTED -> "pre-empted by a job of higher priority";
              case DEADLINE -> "stopped at its --deadline";
              default -> "";
            })
        .filter(words -> !words.isEmpty());
  }

  /** What a step failed with. */
  public static String of(JobStep step) {
    return switch (step.state()) {
      case OUT_OF_MEMORY -> "a process killed for lack of memory";
      case TIMEOUT -> "a timeout: it reached its own time limit";
      case NODE_FAIL -> "the loss of a node";
      default ->
          failure(step.ending())
              + (step.wasStopped()
                  ? ". Under -K or KillOnBadExit, srun ends all tasks like that when one fails, and"
                      + " only the job's output names that task. A step that was ended on purpose"
                      + " looks the same"
                  : "");
    };
  }

  /** How any step ended, in a word: such as {@code 0}, {@code SIGSEGV} or {@code cancelled}. */
  public static String brief(JobStep step, boolean failed) {
    int signal = step.ending().signal();
    return switch (step.state()) {
      case OUT_OF_MEMORY -> "OOM";
      case COMPLETED, FAILED, CANCELLED -> {
        if (failed && signal > 0) {
          String known = SIGNALS.getOrDefault(signal, "");
          yield known.startsWith("SIG")
              ? known.substring(0, known.indexOf(':'))
              : "signal " + signal;
        }
        yield step.state() == JobState.CANCELLED || signal > 0
            ? "cancelled"
            : Integer.toString(step.ending().exitCode());
      }
      default -> step.state().name().toLowerCase(Locale.ROOT);
    };
  }

  private static String cancellation(Attempt attempt, LongFunction<String> names) {
    OptionalLong uid = attempt.details().ending().cancelledBy();
    if (uid.isEmpty()) {
      return "cancelled";
    }
    String name = names.apply(uid.getAsLong());
    return "cancelled by " + name + (name.equals(attempt.details().user()) ? ", its owner" : "");
  }

  private static String failedNode(Attempt attempt) {
    String named = attempt.details().ending().failedNode();
    if (!named.isEmpty()) {
      return "node " + named;
    }
    return (attempt.job().allocation().nodes() == 1 ? "node " : "one of the nodes ")
        + attempt.job().nodeList();
  }

  private static String failure(Ending ending) {
    int code = ending.exitCode();
    if (ending.signal() > 0) {
      return signal(ending.signal());
    }
    // Programs exit with 1 and 2 so often that the doubt is not worth a mention.
    if (ending.mayLack128() && code > 2 && code < 32 && SIGNALS.containsKey(code)) {
      return LIKELIER_SIGNALS.contains(code)
          ? "exit code %d or %d, which sacct prints alike: a command got %s, or reported an error"
              .formatted(code + BY_SIGNAL, code, signal(code))
          : "exit code %d or %d, which sacct prints alike: a command reported an error, or got %s"
              .formatted(code, code + BY_SIGNAL, signal(code));
    }
    if (code > BY_SIGNAL && SIGNALS.containsKey(code - BY_SIGNAL)) {
      return "exit code " + code + ", as a command got " + signal(code - BY_SIGNAL);
    }
    return switch (code) {
      case 0 -> "";
      case 126 -> "exit code 126: a command could not be run, as without permission";
      case 127 ->
          "exit code 127: a command was not found"
              + (ending.mayLack128() ? "; or 255, an error, which sacct prints alike" : "");
      default -> "exit code " + code + ": a command reported an error; see the job's output";
    };
  }

  private static String signal(int number) {
    return "signal "
        + number
        + (SIGNALS.containsKey(number) ? " (" + SIGNALS.get(number) + ")" : "");
  }
}

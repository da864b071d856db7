package jobstats.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jobstats.cli.energy.Banner;
import jobstats.cli.mail.MailProg;
import jobstats.core.fault.Log;
import jobstats.core.file.StandardOutput;
import jobstats.core.posix.Self;
import jobstats.core.posix.WorkingDirectory;
import jobstats.epilog.Epilog;

/** Picks the program by the name that the binary was called by. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Self.tuneMalloc();
    boolean lostDirectory = WorkingDirectory.leaveIfGone();
    String name = Self.calledAs();
    List<String> words = new ArrayList<>(List.of(arguments));
    if (name.equals("jobstats-node")) {
      words.addFirst("node");
    }
    // A site may link the binary under any name; only slurmctld gives a job's id and no PATH.
    boolean fromSlurm = System.getenv("SLURM_JOB_ID") != null && System.getenv("PATH") == null;
    if (!words.isEmpty() && words.getFirst().equals("ingest")) {
      refuseIf(lostDirectory);
      jobstats.backfill.Main.main(Arrays.copyOfRange(arguments, 1, arguments.length));
    } else if (name.equals("jobstats-banner")) {
      Banner.run(words);
    } else if (!words.isEmpty()
        && words.getFirst().equals("banner")
        && !words.contains("-h")
        && !words.contains("--help")) {
      Banner.run(words.subList(1, words.size()));
    } else if (name.equals("jobstats-mail")
        || (fromSlurm && words.size() > 2 && words.getFirst().equals("-s"))) {
      MailProg.run(words);
    } else if (name.equals("jobstats-epilog") || (fromSlurm && words.isEmpty())) {
      Epilog.run(words);
    } else if (!words.isEmpty() && words.getFirst().equals("epilog")) {
      Epilog.run(words.subList(1, words.size()));
    } else {
      refuseIf(lostDirectory);
      PrintStream out = new StandardOutput(false);
      PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
      System.exit(new Jobstats(System.in, out, err, InstantSource.system()).run(words));
    }
  }

  /** What Slurm calls goes on without it, but a command may be given relative paths. */
  private static void refuseIf(boolean lostDirectory) {
    if (lostDirectory) {
      Log.to(System.err, "jobstats")
          .warn("the current directory no longer exists. Use cd to go to another.");
      System.exit(1);
    }
  }
}

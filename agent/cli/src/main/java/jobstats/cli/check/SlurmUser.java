package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.posix.Self;
import jobstats.core.process.Command;

/** The account that slurmctld runs its epilog as. */
public record SlurmUser(String name, long id) {
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  /** Whether this process can act as this user. */
  public boolean isAvailable() {
    return Self.uid() == 0 || Self.uid() == id;
  }

  /** Runs a program of the system as this user, who has to be available. */
  String run(String input, String program, String... arguments) {
    List<String> words = new ArrayList<>();
    if (Self.uid() != id) {
      words.addAll(List.of(find("runuser"), "-u", name, "--"));
    }
    words.add(find(program));
    words.addAll(List.of(arguments));
    return new Command(words, Map.of("PATH", "/usr/bin:/bin"), DEADLINE).run(input);
  }

  /**
   * The kernel's answer, which knows groups, ACLs and noexec mounts. A caller who cannot act as
   * this user has only the file's mode to go by.
   */
  public boolean mayRun(Path program) {
    if (!Files.isRegularFile(program)) {
      return false;
    }
    if (!isAvailable()) {
      return !FileRights.of(program).denies(id, FileRights.EXECUTE);
    }
    String test = "test -x \"$0\" && echo yes || echo no";
    return run("", "sh", "-c", test, program.toString()).strip().equals("yes");
  }

  private static String find(String program) {
    return Command.find(program)
        .orElseThrow(() -> new Failure("cannot find " + program + " in PATH"))
        .toString();
  }
}

package jobstats.lab.bench;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;

/** What a command asks of sacct, as its {@code --debug} tells, so that a baseline asks the same. */
record SlurmCalls(Run run) {
  private static final Pattern LISTING = Pattern.compile("running \\S*sacct .* (--format=\\S+)");

  static SlurmCalls of(Site site, String... words) {
    Run run =
        site.jobstats(Stream.concat(Stream.of(words), Stream.of("--debug")).toArray(String[]::new));
    run.checked();
    return new SlurmCalls(run);
  }

  /** The {@code --format} of each call that lists jobs. */
  List<String> formats() {
    return LISTING.matcher(run.err()).results().map(call -> call.group(1)).toList();
  }

  /** A call for the fields of the first, as a user would make it. */
  List<String> plainCall(String... selection) {
    if (formats().isEmpty()) {
      throw new Failure("the command named no call of sacct: " + run.err());
    }
    return Stream.concat(
            Stream.of("sacct", "-X", "-D", "-n", "-P", formats().getFirst()), Stream.of(selection))
        .toList();
  }
}

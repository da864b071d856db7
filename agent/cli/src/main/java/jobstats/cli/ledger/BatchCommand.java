package jobstats.cli.ledger;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.core.process.Command;
import jobstats.energy.ledger.Ledger;
import jobstats.energy.ledger.QueuedJob;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;
import jobstats.insight.script.SbatchWords;

/** {@code jobstats batch}: sbatch, with a record in the user's ledger. */
public final class BatchCommand implements Subcommand {
  private static final int MAX_SCRIPT = 16 << 20;
  private static final Set<String> OWN =
      Set.of("--greenest-within", "--cpu-profile", "--config", "--debug", "--help", "-h");

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Submit a job with sbatch, and record it in your carbon ledger.",
            "All other options, and the script's arguments, go to sbatch as they are.")
        .option(
            "TIME",
            "Delay the start by up to this long, such as 12h, to when the grid is cleanest.",
            "--greenest-within")
        .option(
            "NAME",
            "The job's CPU, in place of the script's #GUILT --cpu-profile=NAME.",
            "--cpu-profile")
        .words("SCRIPT", "0..*", "sbatch's options, the script and its arguments.")
        .examples(
            "jobstats batch job.sh", "jobstats batch --greenest-within 12h --time=2:00:00 job.sh");
    help.spec()
        .preprocessor(
            (stack, _, _, _) -> {
              List<String> words = ownOptionsFirst(List.copyOf(stack).reversed());
              stack.clear();
              stack.addAll(words.reversed());
              return false;
            });
  }

  /** Puts what is meant for sbatch behind a --, where picocli leaves it alone. */
  static List<String> ownOptionsFirst(List<String> words) {
    SbatchWords all = SbatchWords.of(words);
    Predicate<List<String>> own =
        option -> OWN.contains(option.getFirst().split("=", -1)[0]) || option.equals(List.of("-d"));
    return Stream.of(
            all.options().stream().filter(own).flatMap(List::stream).toList(),
            List.of("--"),
            all.keeping(own.negate()).words())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public boolean run(Options options, Site site) {
    Optional<Duration> within =
        options.duration("--greenest-within", Duration.ofDays(2), "from 1m to 48h");
    SbatchWords typed = SbatchWords.of(options.words());
    if (options.words().isEmpty()
        && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) {
      throw new WrongUse("name a script to submit");
    }
    boolean piped =
        typed.script().isEmpty()
            && typed.value("--wrap", "").isEmpty()
            && typed.value("--usage", "").isEmpty()
            && typed.value("--version", "-V").isEmpty();
    byte[] input = piped ? standardInput(site) : new byte[0];
    BatchScript script =
        new BatchScript(
            typed.script().isEmpty() ? TextFile.decode(input) : read(typed.script().getFirst()));
    SbatchWords effective =
        new SbatchWords(
            Stream.of(script.directives().options(), environment(), typed.options())
                .flatMap(List::stream)
                .toList(),
            List.of());

    UserSettings personal = new UserSettings(site);
    Optional<String> profile =
        options
            .value("--cpu-profile")
            .or(script::cpuProfile)
            .map(name -> personal.cpus().named(name).name());
    personal.ledger().checkWritable();

    // A quiet sbatch would not tell the job's id.
    List<String> arguments =
        new ArrayList<>(
            typed
                .keeping(
                    option -> !option.equals(List.of("-Q")) && !option.equals(List.of("--quiet")))
                .words());
    Optional<StartDelay> delay =
        within.map(
            limit ->
                StartDelay.choose(
                    personal.carbon(),
                    Request.of(script, System.getenv(), typed.options()),
                    limit,
                    site));
    delay.flatMap(StartDelay::option).ifPresent(arguments::addFirst);
    Sbatch.Result result =
        new Sbatch(site).run(arguments, input, effective.value("--wait", "-W").isPresent());
    if (typed.value("--quiet", "-Q").isEmpty()) {
      site.out().print(result.output());
      site.out().flush();
    }

    Optional<QueuedJob> job = result.job(profile);
    if (job.isPresent()) {
      record(personal.ledger(), job.get());
    } else if (result.succeeded()
        && Stream.of(
                effective.value("--test-only", ""),
                typed.value("--usage", ""),
                typed.value("--version", "-V"))
            .allMatch(Optional::isEmpty)) {
      site.log()
          .warn(
              "sbatch printed no job id, so nothing was recorded. `jobstats process --past` will"
                  + " find the job.");
    }
    if (result.succeeded()) {
      delay
          .map(StartDelay::explanation)
          .ifPresent(
              effective.value("--parsable", "").isPresent()
                  ? site.log()::info
                  : site.out()::println);
    }
    return result.succeeded();
  }

  private static void record(Ledger ledger, QueuedJob job) {
    try {
      ledger.add(job);
    } catch (Failure e) {
      throw Failure.of("job " + job.id() + " was submitted, but not recorded", e);
    }
  }

  /** sbatch takes --wait from its environment too. */
  private static List<List<String>> environment() {
    return System.getenv("SBATCH_WAIT") == null ? List.of() : List.of(List.of("--wait"));
  }

  /** Finds the script as sbatch does. A pipe is refused, as it can be read only once. */
  private static String read(String name) {
    Optional<Path> file =
        Optional.of(Path.of(name)).filter(Files::exists).or(() -> Command.find(name));
    if (file.isPresent() && !Files.isRegularFile(file.get())) {
      throw new Failure(
          Printable.quoted(name) + " is not a plain file. Give such a script on standard input.");
    }
    return file.map(path -> TextFile.read(path, MAX_SCRIPT)).orElse("");
  }

  private static byte[] standardInput(Site site) {
    try {
      byte[] script = site.in().readNBytes(MAX_SCRIPT + 1);
      if (script.length > MAX_SCRIPT) {
        throw new Failure("the script is larger than the limit of " + (MAX_SCRIPT >> 20) + " MiB");
      }
      return script;
    } catch (IOException e) {
      throw Failure.of("cannot read the script from standard input", e);
    }
  }
}

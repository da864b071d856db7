package jobstats.node.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.process.Command;
import jobstats.core.slurm.SlurmVersion;
import jobstats.node.collect.KernelFile;

/**
 * Runs {@code slurmd -G} so that it touches nothing of the running slurmd's.
 *
 * <p>As it is, it would open slurmd's log, write to its spool, signal its steps and set up its
 * cgroups, all before it prints. So it gets a directory of its own, with links to the site's files,
 * and a slurm.conf and a cgroup.conf that turn those things away.
 */
record DeviceListQuery(SlurmNode node) {
  private static final Pattern PID = Pattern.compile("Slurmd PID\\s*= (\\d{1,9})");
  private static final Pattern FAULT = Pattern.compile("(?m)(?:error|fatal): (.*)$");
  private static final List<String> REPLACED = List.of("slurm.conf", "cgroup.conf");

  /** The running slurmd's process id; empty if it does not answer, or is in another container. */
  Optional<Long> slurmdPid() {
    Command scontrol = node.slurm().command("scontrol", List.of("show", "slurmd"));
    try {
      Matcher pid = PID.matcher(with(scontrol, "SLURMD_NODENAME", node.name()).run());
      return pid.find() && isAlive(Long.parseLong(pid.group(1)))
          ? Optional.of(Long.valueOf(pid.group(1)))
          : Optional.empty();
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  static boolean isAlive(long pid) {
    return new File("/proc/" + pid).exists();
  }

  DeviceList ask(Optional<Long> slurmdPid) {
    Path conf =
        node.confFile()
            .orElseThrow(
                () -> new Failure("there is no slurm.conf here. Start slurmd, or set slurm.conf."))
            .toAbsolutePath();
    try {
      Path directory = Files.createTempDirectory("jobstats-node");
      try {
        mirror(conf, directory);
        List<String> arguments = new ArrayList<>(List.of("-G", "-N", node.name()));
        slurmdPid.ifPresent(pid -> arguments.addAll(dynamicOptions(pid)));
        return run(with(slurmd(arguments), "SLURM_CONF", directory + "/slurm.conf"));
      } finally {
        try (Stream<Path> made = Files.walk(directory)) {
          for (Path path : made.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(path);
          }
        }
      }
    } catch (IOException e) {
      throw Failure.of("cannot prepare a directory for slurmd -G", e);
    }
  }

  private void mirror(Path conf, Path directory) throws IOException {
    for (String name : KernelFile.namesIn(conf.resolveSibling(".").toFile())) {
      if (!REPLACED.contains(name)) {
        Files.createSymbolicLink(directory.resolve(name), conf.resolveSibling(name));
      }
    }
    Path spool = Files.createTempDirectory(directory, "spool");
    Files.writeString(
        directory.resolve("slurm.conf"),
        "Include %s\nSlurmdSpoolDir=%s\nSlurmdLogFile=/dev/null\n".formatted(conf, spool));
    // The v1 plugin does nothing until it is used, and older releases cannot do without one.
    boolean none = SlurmVersion.parse(slurmd(List.of("-V")).run()).runsWithoutCgroups();
    Files.writeString(
        directory.resolve("cgroup.conf"),
        "CgroupPlugin=%s\nCgroupMountpoint=%s\n".formatted(none ? "disabled" : "cgroup/v1", spool));
  }

  /** A dynamic node has its GPUs on slurmd's command line, and no line in slurm.conf. */
  private static List<String> dynamicOptions(long pid) {
    List<String> words =
        List.of(
            new KernelFile().load(new File("/proc/" + pid + "/cmdline")).text().split("\0", -1));
    List<String> options = new ArrayList<>();
    for (int i = 1; words.contains("-Z") && i < words.size(); i++) {
      if (words.get(i).matches("-Z|--conf(=.*)?") || words.get(i - 1).equals("--conf")) {
        options.add(words.get(i));
      }
    }
    return options;
  }

  private static DeviceList run(Command slurmd) {
    StringBuilder text = new StringBuilder();
    try {
      slurmd.runWithMessages(output -> text.append(new String(output.readNBytes(1 << 22), UTF_8)));
    } catch (Failure e) {
      throw new Failure(Failure.reason(e) + lastFault(text), e);
    }
    DeviceList list = DeviceList.parse(text.toString());
    if (list.files().isEmpty() && !lastFault(text).isEmpty()) {
      throw new Failure("slurmd lists no GPU" + lastFault(text));
    }
    return list;
  }

  /** But for its remarks on the two keys that we give again. */
  private static String lastFault(CharSequence messages) {
    return FAULT
        .matcher(messages)
        .results()
        .map(fault -> fault.group(1))
        .filter(fault -> !fault.matches("(?i).*Slurmd(SpoolDir|LogFile).*"))
        .reduce((_, later) -> later)
        .map(fault -> ": " + Printable.excerpt(fault, 300))
        .orElse("");
  }

  /** That of scontrol's own installation, before any other. */
  private Command slurmd(List<String> arguments) {
    Command scontrol = node.slurm().command("scontrol", List.of());
    Path beside = Path.of(scontrol.arguments().getFirst());
    Path program =
        Stream.of(beside.resolveSibling("slurmd"), beside.resolveSibling("../sbin/slurmd"))
            .filter(Files::isExecutable)
            .findFirst()
            .or(() -> Command.find("slurmd"))
            .orElseThrow(
                () ->
                    new Failure(
                        "cannot find slurmd beside scontrol or in PATH. Set slurm.bin_dir."));
    return new Command(
        Stream.concat(Stream.of(program.toString()), arguments.stream()).toList(),
        scontrol.environment(),
        scontrol.deadline());
  }

  private static Command with(Command command, String variable, String value) {
    Map<String, String> environment = new HashMap<>(command.environment());
    environment.put(variable, value);
    return new Command(command.arguments(), environment, command.deadline());
  }
}

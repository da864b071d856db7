package jobstats.lab.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.MadeNode;
import org.awaitility.Awaitility;

/** The virtual machine of scripts/lab/vm. It needs root. */
final class VirtualNode implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(25);

  private final Path directory = Files.createTempDirectory(Path.of("/tmp"), "jobstats-vm");
  private final Thread reaper = new Thread(this::remove);

  VirtualNode() throws IOException {
    Runtime.getRuntime().addShutdownHook(reaper);
    vm("up", Integer.toString(FreePorts.block(1))).run();
  }

  /** The output of a script that has to succeed, as root. */
  String shell(String script) {
    return as("root", script);
  }

  String as(String user, String script) {
    // Through a file, so that no command of the script reads the rest of it.
    return vm(
            "run",
            "f=$(mktemp) && cat >$f && chmod 644 $f && cd /tmp && runuser -u "
                + user
                + " -- timeout 300 bash -euo pipefail $f </dev/null")
        .run(script)
        .strip();
  }

  String sql(String statements) {
    return vm("run", "mariadb --batch --skip-column-names slurm_acct_db").run(statements).strip();
  }

  void write(String file, String owner, String mode, String text) {
    vm("run", "install -D -o %s -m %s /dev/stdin %s".formatted(owner, mode, file)).run(text);
  }

  /** The last lines that each failed unit of ours logged. Empty if none has failed. */
  String journalsOfFailedUnits() {
    return shell(
        """
        systemctl list-units --failed --plain --no-legend 'jobstats*' | while read -r unit _; do
          echo "$unit failed:"
          journalctl --no-pager -n 60 -u "$unit"
        done
        """);
  }

  /** Packs the built product, and leaves its .deb in the guest's /tmp. */
  void receivePackage() {
    onHost(
        "\"$root/scripts/lab/vm\" run \"$1\" 'cat >/tmp/jobstats_1.0.0-1.deb' <\"$2\"/*.deb",
        directory.toString(),
        pack(1).toString());
  }

  /** Gives the four GPUs a library, in which they are 10, 20, 30 and 40% busy. */
  void installStandInDriver() throws IOException {
    String library =
        Base64.getEncoder()
            .encodeToString(Files.readAllBytes(MadeNode.standIn().resolve("libnvidia-ml.so.1")));
    write(
        "/etc/nvml-stand-in",
        "root",
        "644",
        "0 10 100 90 0 hopper\n1 20 200 90 0 hopper\n2 30 300 90 0 hopper\n3 40 400 90 0 hopper\n");
    shell("base64 -d >/usr/lib/libnvidia-ml.so.1 <<<" + library);
  }

  /** A directory outside the guest, with the built product as a .deb of this release. */
  Path pack(int release) {
    Path packages = directory.resolve("packages-" + release);
    onHost(
        """
        . "$root/scripts/lib/packages.sh"
        lay_out "$1" "$2/deb"
        package_deb "$2/deb" 1.0.0 "$3" "$2"
        rm -r "$2/deb"
        """,
        Checkout.dist().toString(),
        packages.toString(),
        Integer.toString(release));
    return packages;
  }

  /** The variables with which Ansible reaches the guest, as the entries of a YAML flow mapping. */
  String ansibleConnection() {
    return onHost(
        """
        echo -n "ansible_host: 127.0.0.1, ansible_port: $(<"$1/port"), ansible_user: root, ansible_timeout: 120,
          ansible_python_interpreter: /usr/bin/python3, ansible_ssh_private_key_file: '$cache/vm/key',
          ansible_ssh_args: '-F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null
            -o ControlMaster=auto -o ControlPath=$1/ssh -o ControlPersist=10m'" | tr -d '\\n'
        """,
        directory.toString());
  }

  /** Waits until the script's output has a match of {@code regex}, and returns that output. */
  String await(String script, String regex) {
    AtomicReference<String> last = new AtomicReference<>("");
    Awaitility.await(script)
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(3))
        .pollInSameThread()
        .untilAsserted(
            () ->
                assertThat(last.updateAndGet(_ -> shell("(" + script + ") 2>&1 || true")))
                    .containsPattern(regex));
    return last.get();
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(reaper);
    remove();
  }

  private void remove() {
    vm("down").run();
    new Command(List.of("/bin/rm", "-rf", directory.toString()), Map.of(), DEADLINE).run();
  }

  private static String onHost(String script, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "/bin/bash",
                "-euc",
                ". \"$0/scripts/lib/tools.sh\"\n" + script,
                Checkout.root().toString()));
    command.addAll(List.of(arguments));
    return new Command(command, System.getenv(), DEADLINE).run();
  }

  private Command vm(String action, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(Checkout.root() + "/scripts/lab/vm", action, directory.toString()));
    command.addAll(List.of(arguments));
    return new Command(command, System.getenv(), DEADLINE);
  }
}

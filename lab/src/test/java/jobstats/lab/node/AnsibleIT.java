package jobstats.lab.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import jobstats.core.js1.Js1;
import jobstats.lab.packaging.Playbook;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Ansible role, over ssh, on the real node: a controller, a compute node and the explorer's
 * host at once. The site has an epilog of its own, and MariaDB has snapshot isolation on.
 */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AnsibleIT {
  private static final String SLURM =
      "systemctl show -P MainPID slurmctld slurmdbd; cat /etc/slurm/slurm.conf";
  private static final String EXPLORER =
      "curl -m 20 -s -o /dev/null -w '%{http_code}' 127.0.0.1:8495/api/v1/jobs";

  /** As in the releases whose server opened its port itself. */
  private static final String WITHOUT_SOCKET =
      """
      systemctl stop 'jobstats-web*'
      cd /usr/lib/systemd/system
      rm -r jobstats-web.socket jobstats-web-*.service /run/systemd/system/jobstats-web.socket.d
      sed -i '/socket\\|address/d' jobstats-web.service
      systemctl daemon-reload
      systemctl start jobstats-web
      """;

  private static final String TAKE_PORT =
      """
      python3 -c 'import socket; socket.create_server(("127.0.0.1", 8495), reuse_port=True); print("taken")' 2>&1 || true
      """;

  @TempDir private static Path work;
  @AutoClose private static VirtualNode node;
  private static Playbook playbook;

  @BeforeAll
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  static void boot() throws IOException {
    node = new VirtualNode();
    node.installStandInDriver();
    playbook =
        new Playbook(
            work,
            """
            slurm_controllers:
              hosts:
                node1: {%s}
              vars:
                jobstats_package_dir: %s
                jobstats_node_allow: [127.0.0.2, 127.0.1.0/24]
                jobstats_config:
                  server: {listen: "127.0.0.1:8495", database_option_file: /etc/jobstats/web-db.cnf}
                jobstats_secrets:
                  - {name: web-db.cnf, owner: jobstats-web, content: "[client]\\nuser=web\\npassword=Sesame-1\\n"}
            slurm_compute: {hosts: {node1: }}
            slurm_login:
            jobstats_explorer: {hosts: {node1: }}
            """
                .formatted(node.ansibleConnection(), node.pack(1)));
    node.write(
        "/usr/local/bin/site-epilog", "root", "755", "#!/bin/sh\nlogger -t site $SLURM_JOB_ID\n");
    node.await(
        "mariadb -e 'SHOW TABLES FROM slurm_acct_db'; curl -s 127.0.0.1:9090/-/ready",
        "(?s)lab_job_table.*Ready");
    node.sql(
        "CREATE USER web@localhost IDENTIFIED BY 'Sesame-1'; GRANT SELECT ON slurm_acct_db.* TO"
            + " web@localhost");
    node.shell(
        "echo EpilogSlurmctld=/usr/local/bin/site-epilog >>/etc/slurm/slurm.conf; scontrol"
            + " reconfigure");
    node.await("scontrol show config; sinfo", "(?s)site-epilog.*idle");
  }

  @Test
  @Order(1)
  void checkModeChangesNothing() {
    assertThat(playbook.run("{}", "--check", "--diff").passed().changes())
        .containsExactly("node1: Copy the package to the host");
    assertThat(node.shell("find /etc /opt /var/cache -maxdepth 1 -name '*jobstats*'")).isEmpty();
  }

  @Test
  @Order(2)
  void unaskedItLeavesSlurmAloneAndPrintsNoSecret() {
    String before = node.shell(SLURM);

    assertThat(playbook.run("{}", "--diff", "-vv").failure())
        .contains("set jobstats_may_restart_slurmdbd and jobstats_may_reconfigure_slurm to true")
        .doesNotContain("Sesame");

    assertThat(node.shell(SLURM)).isEqualTo(before);
    assertThat(node.shell("stat -c '%U %a' /etc/jobstats/{config.yaml,web-db.cnf}").lines())
        .containsExactly("root 644", "jobstats-web 600");
    assertThat(node.shell("ps -o args= -p $(systemctl show -P MainPID jobstats-node)"))
        .endsWith("--allow 127.0.0.2,127.0.1.0/24");
  }

  @Test
  @Order(3)
  void withLeaveAJobGetsItsSummaryAndTheSitesEpilogStillRuns() {
    playbook
        .run("{jobstats_may_restart_slurmdbd: true, jobstats_may_reconfigure_slurm: true}")
        .passed();
    node.await("sinfo", "idle");

    String id = node.as("alice", "sbatch --parsable -o /dev/null --mem=300M --wrap 'sleep 20'");
    String comment = node.await("sacct -X -n -P -o admincomment -j " + id, "JS1:");

    assertThat(Numbers.of(Js1.in(comment).orElseThrow().document()))
        .containsEntry("nodes/node1/total_memory", 300.0 * (1 << 20))
        .doesNotContainKey("incomplete");
    assertThat(node.shell("journalctl -o cat -t site").lines()).contains(id);
    assertThat(node.shell("cat /etc/jobstats/config.yaml")).contains("sampling_period: 5s");
    node.await(EXPLORER, "401");
  }

  @Test
  @Order(4)
  void aSecondRunChangesNothing() {
    assertThat(playbook.run("{}").passed().changes()).isEmpty();
  }

  @Test
  @Order(5)
  void anUpgradeRestartsOurServicesAndNotSlurms() {
    String ours = "systemctl show -P MainPID jobstats-node jobstats-web | grep .";
    node.shell(WITHOUT_SOCKET);
    node.await(EXPLORER, "401");
    String slurm = node.shell(SLURM);
    String before = node.shell(ours);

    assertThat(playbook.run("jobstats_package_dir: " + node.pack(2)).passed().changes())
        .containsExactly(
            "node1: Copy the package to the host",
            "node1: Install it with apt",
            "node1: Remove the copy");

    assertThat(node.shell("dpkg-query -W jobstats")).endsWith("1.0.0-2");
    assertThat(node.shell(SLURM)).isEqualTo(slurm);
    assertThat(node.shell(ours).lines())
        .hasSize(2)
        .doesNotContain("0")
        .doesNotContainAnyElementsOf(before.lines().toList());
    node.await(EXPLORER, "401");
  }

  @Test
  @Order(6)
  void systemdHoldsTheExplorersPortWhileItIsStopped() {
    node.shell("systemctl stop jobstats-web");

    assertThat(node.as("alice", TAKE_PORT)).contains("Address already in use");
    // curl's statuses for a server that hangs up.
    assertThat(node.as("alice", EXPLORER + " || echo \" $?\"")).matches("000 5[26]");
    assertThat(node.shell("systemctl show -P MainPID jobstats-web")).isEqualTo("0");
    assertThat(node.as("alice", TAKE_PORT)).contains("Address already in use");

    node.shell("systemctl start jobstats-web");
    node.await(EXPLORER, "401");
    assertThat(node.journalsOfFailedUnits()).isEmpty();
  }

  @Test
  @Order(7)
  void removalLeavesNoUnitAndFreesThePort() {
    node.shell("dpkg -r jobstats");

    assertThat(node.shell("systemctl list-units --state=active --no-legend 'jobstats-*'"))
        .isEmpty();
    assertThat(node.shell("find /etc/systemd /run/systemd/system -name 'jobstats*'")).isEmpty();
    assertThat(node.as("alice", TAKE_PORT)).isEqualTo("taken");
  }
}

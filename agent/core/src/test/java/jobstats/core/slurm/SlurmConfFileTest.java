package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmConfFileTest {
  @TempDir Path directory;

  private SlurmSettings read(String text) throws IOException {
    return SlurmConfFile.read(Files.writeString(directory.resolve("slurm.conf"), text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PrivateData=jobs|true",
        "privatedata = \"usage,Job\"|true",
        "MailProg=/bin/true PrivateData=all|true",
        "PrivateData=usage,\\~jobs|true",
        "PrivateData=usage # not jobs|false",
        "X=1~#PrivateData=jobs|false"
      })
  void tellsWhetherJobsAreHidden(String text, boolean hidden) throws IOException {
    assertThat(read(text.replace("~", "\r\n")).hidesJobs()).isEqualTo(hidden);
  }

  @Test
  void followsIncludesAndRefusesALoop() throws IOException {
    Files.writeString(
        directory.resolve("big.conf"), "SlurmctldHost=a(10.0.0.1)\nSlurmctldHost=b\n");

    assertThat(read("ClusterName=big\ninclude %c.conf\n").controllers())
        .map(SlurmSettings.Host::address)
        .containsExactly("10.0.0.1", "b");
    assertThatThrownBy(() -> read("Include slurm.conf\n")).hasMessageContaining("levels deep");
  }
}

package jobstats.node.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jobstats.node.slurm.DeviceList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceNamesTest {
  @TempDir Path directory;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  @Test
  void namesCardsSlicesAndWhatALinkLeadsTo() throws IOException {
    write(
        "driver/nvidia-caps/mig-minors",
        "config 1\ngpu2/gi7/access 336\ngpu2/gi7/ci0/access 337\n");
    write("renderD129", "");
    Path link =
        Files.createSymbolicLink(
            directory.resolve("pci-0000:c1:00.0-render"), Path.of("renderD129"));

    assertThat(
            new DeviceNames(directory)
                .of(
                    new DeviceList(
                        List.of(
                            List.of("/none/nvidiactl", "/none/nvidia3"),
                            List.of("/none/nvidia2", "/none/nvidia-cap336", "/none/nvidia-cap337"),
                            List.of("/none/nvidia2", "/none/nvidia-cap12"),
                            List.of(link.toString()),
                            List.of("/none/card")))))
        .containsExactly("nvidia3", "nvidia2/gi7", "nvidia-cap12", "dri/renderD129", "/none/card");
  }
}

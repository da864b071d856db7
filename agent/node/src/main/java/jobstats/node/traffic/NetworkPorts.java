package jobstats.node.traffic;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import jobstats.node.collect.KernelFile;

/** Finds the node's physical network ports. */
final class NetworkPorts {
  private static final int ETHERNET_TYPE = 1;

  /** An InfiniBand port counts in words. */
  private static final int WORD_BYTES = 4;

  private NetworkPorts() {}

  /**
   * Bonds, VLANs and bridges have no device, or one that lies on another. IPoIB has another type.
   */
  static List<SysfsDevices.Device> ethernet(File sys) {
    KernelFile file = new KernelFile();
    return children(new File(sys, "class/net"))
        .filter(port -> new File(port, "device").exists())
        .filter(port -> file.load(port, "type").number() == ETHERNET_TYPE)
        .filter(
            port -> KernelFile.namesIn(port).stream().noneMatch(name -> name.startsWith("lower_")))
        .map(port -> device(port, "statistics/rx_bytes", "statistics/tx_bytes", 1))
        .toList();
  }

  /** These count RDMA over Ethernet too, which passes by an Ethernet port's counters. */
  static List<SysfsDevices.Device> infiniband(File sys) {
    return children(new File(sys, "class/infiniband"))
        .flatMap(adapter -> children(new File(adapter, "ports")))
        .map(
            port ->
                new File(port, "counters_ext/port_rcv_data_64").exists()
                    ? device(
                        port,
                        "counters_ext/port_rcv_data_64",
                        "counters_ext/port_xmit_data_64",
                        WORD_BYTES)
                    : device(port, "counters/port_rcv_data", "counters/port_xmit_data", WORD_BYTES))
        .filter(port -> port.read().file().exists())
        .toList();
  }

  private static Stream<File> children(File directory) {
    return KernelFile.namesIn(directory).stream().map(name -> new File(directory, name));
  }

  private static SysfsDevices.Device device(File port, String received, String sent, int unit) {
    return new SysfsDevices.Device(
        new SysfsDevices.Counter(new File(port, received), 0, unit),
        new SysfsDevices.Counter(new File(port, sent), 0, unit));
  }
}

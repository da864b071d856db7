package jobstats.node;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * How the exporter is run.
 *
 * @param listen for the cgroups' series; empty if that port is off
 * @param sys where sysfs is
 * @param gpusByPci whether Slurm counts GPUs in the order of their PCI addresses
 */
public record NodeSettings(
    Optional<InetSocketAddress> listen,
    Optional<InetSocketAddress> gpuListen,
    Optional<SSLContext> tls,
    Optional<Path> passwordFile,
    Path cgroupRoot,
    Path sys,
    Path prologDirectory,
    String nodeName,
    boolean gpusByPci) {}

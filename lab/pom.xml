<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jobstats</groupId>
    <artifactId>jobstats</artifactId>
    <version>1.0.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>jobstats-lab</artifactId>
  <description>The test cluster's Java side, the benchmark, and the end-to-end tests. Not shipped.</description>

  <properties>
    <!-- -Dit.excluded=none also runs the slow tests, which are tagged "full". -->
    <it.excluded>full</it.excluded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <classifier>${duckdb.platform}</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-insight</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.62.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-backfill</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-web</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <excludedGroups>${it.excluded}</excludedGroups>
          <systemPropertyVariables>
            <project.root>${maven.multiModuleProjectDirectory}</project.root>
            <!-- Only for the classes that ask for it, with @Execution. They mostly wait for Slurm. -->
            <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
            <junit.jupiter.execution.parallel.config.strategy>fixed</junit.jupiter.execution.parallel.config.strategy>
            <junit.jupiter.execution.parallel.config.fixed.parallelism>8</junit.jupiter.execution.parallel.config.fixed.parallelism>
            <junit.jupiter.execution.timeout.default>10 m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sqlveil</groupId>
    <artifactId>sqlveil-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>guard-core</artifactId>
  <name>sqlveil guard-core</name>
  <description>Checks untrusted SQL against a catalog and a policy, and runs what passes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sqlveil</groupId>
      <artifactId>redaction-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sqlveil</groupId>
      <artifactId>schema-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>3.2</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.sqlveil</groupId>
          <artifactId>schema-core</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.zaxxer</groupId>
          <artifactId>HikariCP</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- What an application takes on with this library: no driver, pool, MCP or logging, and under 8 MB. -->
    <profile>
      <id>artifacts</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <id>dependencies</id>
                <phase>package</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <bannedDependencies>
                      <excludes>
                        <exclude>*:*:*:*:compile</exclude>
                        <exclude>*:*:*:*:runtime</exclude>
                      </excludes>
                      <includes>
                        <include>dev.sqlveil:*-core</include>
                        <include>com.fasterxml.jackson.core</include>
                        <include>com.google.re2j:re2j</include>
                        <include>org.apache.opennlp:opennlp-tools</include>
                        <include>org.jspecify:jspecify</include>
                        <include>org.snakeyaml:snakeyaml-engine</include>
                      </includes>
                      <message>guard-core may bring only the libraries that its POM lists here.</message>
                    </bannedDependencies>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <id>size</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <restrict id="jars">
                      <union>
                        <file file="${project.build.directory}/${project.build.finalName}.jar"/>
                        <path refid="maven.runtime.classpath"/>
                      </union>
                      <type type="file"/>
                    </restrict>
                    <length property="bytes">
                      <resources refid="jars"/>
                    </length>
                    <echo level="info" message="guard-core and all that it brings: ${bytes} bytes"/>
                    <fail message="guard-core and all that it brings must stay under 8 MB.">
                      <condition>
                        <length when="ge" length="8000000">
                          <resources refid="jars"/>
                        </length>
                      </condition>
                    </fail>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

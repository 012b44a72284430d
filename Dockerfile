FROM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -P'!checks' -Dmaven.test.skip -Dmaven.javadoc.skip -pl cli-adapter -am package \
 && mkdir unpacked && cd unpacked && jar xf ../cli-adapter/target/sqlveil-*.zip \
 && mv sqlveil-* sqlveil && chmod +x sqlveil/bin/sqlveil

FROM eclipse-temurin:21-jre
COPY --from=build /source/unpacked/sqlveil /opt/sqlveil
RUN useradd --create-home --uid 10001 sqlveil
USER 10001
ENV HOME=/home/sqlveil
WORKDIR /home/sqlveil
# The first start makes the class archive; here, no container has to.
RUN /opt/sqlveil/bin/sqlveil --version
ENTRYPOINT ["/opt/sqlveil/bin/sqlveil"]
CMD ["--help"]

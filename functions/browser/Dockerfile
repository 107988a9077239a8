# make browser-image builds this, in a folder that holds only the function's binary.
FROM public.ecr.aws/docker/library/debian:bookworm-slim

# Lambda's file system is read-only, so the fonts' cache is made here and not at every start.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates chromium fontconfig fonts-liberation \
 && fc-cache --system-only \
 && rm -rf /var/lib/apt/lists/*

COPY --chmod=0755 bootstrap /var/task/bootstrap

# The program itself: Debian's launcher looks for /dev/shm, which Lambda lacks.
ENV ASSAY_BROWSER=/usr/lib/chromium/chromium
USER nobody
ENTRYPOINT ["/var/task/bootstrap"]

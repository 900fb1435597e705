# This file has not been built: no Docker engine was at hand.
# The image repairs Go, C, C++, Python and JavaScript. Add other toolchains on top of it.
FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags '-s -w' -o /darn ./cmd/darn

FROM golang:1.26-trixie
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap nodejs npm python3-pytest && rm -rf /var/lib/apt/lists/* \
	&& install -d -m 1777 /home/darn
COPY --from=build /darn /usr/local/bin/darn
# Run it as the project's owner, with --user: git refuses another's repository. Any user can write this home.
ENV HOME=/home/darn
USER 1000:1000
WORKDIR /project
ENTRYPOINT ["darn"]

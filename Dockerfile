FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -o /out/ridesim ./cmd/ridesim

FROM alpine:3
COPY --from=build /out/ridesim /usr/local/bin/ridesim
# A new volume on /data takes this owner.
RUN mkdir /data && chown 65532:65532 /data
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["ridesim"]

# shellcheck shell=bash
# Provides localhost/openclaw:VERSION: the official image, or else one built from npm.

ensure_images() {
  local version official
  for version in "$@"; do
    docker image inspect "localhost/openclaw:$version" >/dev/null 2>&1 && continue
    official=ghcr.io/openclaw/openclaw:$version
    say "pulling $official"
    if docker pull "$official"; then
      docker tag "$official" "localhost/openclaw:$version"
    else
      say "no image registry answers; building OpenClaw $version from npm"
      build_image "$version"
    fi
  done
}

# Debian and Node, shared by the images of one run.
build_base() {
  need debootstrap debootstrap
  command -v micromamba >/dev/null ||
    die "building an image takes Node 24 from conda-forge; install micromamba and run this again"
  image_build=$(mktemp -d)
  trap 'as_root rm -rf --one-file-system "$image_build"' EXIT
  local root=$image_build/root
  as_root debootstrap --variant=minbase \
    --include=python3,python3-yaml,python3-pytest,git,procps,curl,ca-certificates \
    bookworm "$root" >/dev/null
  as_root chroot "$root" useradd --create-home --uid 1000 --shell /bin/bash node
  as_root rm -rf "$root"/var/cache/apt/archives/*.deb
  micromamba create -y -q -p "$image_build/node" --relocate-prefix /opt/node \
    -c conda-forge 'nodejs>=24.16,<25'
  as_root cp -a "$image_build/node" "$root/opt/node"
  as_root ln -s /opt/node/bin/{node,npm,npx} /app/node_modules/.bin/openclaw "$root/usr/local/bin/"
}

build_image() {
  local version=$1 overrides='{}' flags=()
  [ -n "${image_build:-}" ] || build_base
  if [ "$version" = 2026.4.15 ]; then
    # One of its dependencies is a git URL, and its peers compile llama.cpp.
    overrides='{"libsignal": "6.0.0"}'
    flags=(--omit=peer)
  fi
  local app=$image_build/app
  mkdir "$app"
  printf '{"private": true, "dependencies": {"openclaw": "%s"}, "overrides": %s}\n' \
    "$version" "$overrides" >"$app/package.json"
  (cd "$app" && PATH=$image_build/node/bin:$PATH npm install --loglevel=error "${flags[@]}")
  as_root chmod -R a+rX "$app" "$image_build/root/opt/node"
  as_root tar -c -C "$image_build/root" . -C "$image_build" ./app |
    docker import -c 'USER node' -c 'WORKDIR /app' \
      -c 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' \
      - "localhost/openclaw:$version"
  rm -rf "$app"
}

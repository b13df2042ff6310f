// The hooks of fresh-urls.cjs, for the Nodes that run hooks on a thread of their own.
import urls from './fresh-urls.cjs';

export async function resolve(specifier, context, nextResolve) {
  return urls.freshened(await nextResolve(urls.inLayers(specifier), context, nextResolve), context);
}

export async function load(url, context, nextLoad) {
  return urls.amended(await nextLoad(url, context, nextLoad), url);
}

// Before Node 16.12.
export async function transformSource(source, { url, format }) {
  return { source: urls.amended({ source, format }, url).source };
}

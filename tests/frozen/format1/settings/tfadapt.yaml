format: 1
name: shop
version: 2.1.0
provider: store
prefix: store
package:
  displayName: Shop
  keywords: [shop]
  license: Apache-2.0
language:
  nodejs: {packageName: "@example/shop"}
include: [store_*]
exclude: [data.store_order]
modules:
  store_stock: stock
  store_*_func: priceList
defaults:
  replace: createFirstUnlessNamed
  autoName: {separator: _}
config:
  properties:
    region: {env: [STORE_REGION], default: north, replacesProvider: true}
    token: {env: STORE_TOKEN}
resources:
  store_order:
    token: shop:index/shopOrder:ShopOrder
    aliases: [old:index/order:Order]
    legacyTokens: [shop:index/ordr:Ordr]
    description: Keeps `serial_number` as written.
    id: [title, serial_number]
    autoName: {field: title, separator: "", maxLength: 30}
    replace: deleteFirst
    failedCreate: update
    refreshBeforeUpdate: true
    properties:
      id: {name: orderId}
      address: {flatten: true, typeName: Address, typeLanguage: {nodejs: {requiredOutputs: [city]}}}
      billing.address: {typeName: Address, typeLanguage: {nodejs: {requiredOutputs: [city]}}}
      billing: {flatten: false}
      count: {type: integer, default: 1, willReplace: true}
      serial_number: {type: string, alwaysSet: false}
      note: {secret: true, deprecated: Say it elsewhere., required: true}
      pin: {secret: false, name: code, description: Not so secret., language: {csharp: {name: PinCode}}}
      label: {type: asset}
      papers: {type: archive}
      channel: {omit: true, default: 1.10}
      timeouts: {omit: true}
  store_stock_item:
    autoName: {enabled: false}
dataSources:
  store_stock_item: {module: lookup, name: findItem}

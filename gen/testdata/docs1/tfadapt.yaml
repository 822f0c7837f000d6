format: 1
name: shop
